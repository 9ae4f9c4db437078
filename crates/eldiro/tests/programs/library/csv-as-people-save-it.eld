use std::time::Date
use std::{csv, fs, path}

enum Size { Small, ExtraLarge }
struct Sale { item_name: String, price: Float, day: Date, size: Option<Size>, paid: Bool = false }

let folder = fs::temp_dir()?
let file = path::join(folder, "sales.csv")
let clean = """
    item_name,price,day,size,paid
    "Café, ""noir""\u{22},2.5,2031-03-01,ExtraLarge,true
    "Jam
    in jars",-4,2031-12-25,,

    """
let sales: List<Sale> = csv::decode(clean)?
for sale in sales { print(sale) }
# out: Sale { item_name: "Café, \"noir\"", price: 2.5, day: 2031-03-01, size: Some(ExtraLarge), paid: true }
# out: Sale { item_name: "Jam\nin jars", price: -4.0, day: 2031-12-25, size: None, paid: false }

let with = |separator: String| clean.replace(",", separator).replace(f"é{separator}", "é,")
for text in [
    "\u{feff}" + clean,
    clean.replace("\n", "\r\n"),
    clean.replace("\n", "\r"),
    clean.trim_end(),
    clean.replace("true\n", "true\n\n , ,\n"),
    with(";"),
    with("\t"),
    with(", "),
    "sep=;\nSales \"for\" May;;\n\"Made by: 5\" nails\n\nprice\n" + with(";"),
    "\"A title with no closing quote\n" + clean,
    clean.replace("item_name,price", "\"Item\nName\", PRICE "),
    clean.replace("\n", ",\n").replace("Jam,", "Jam"),
    clean.replace("ExtraLarge,true", " extra large ,TRUE").replace("2.5", " 25e-1 "),
    clean.replace("25,,", "25"),
    clean.replace("paid", "paid,Price").replace("true", "true,unused"),
] {
    assert_eq(csv::decode(text), Ok(sales), text)
    fs::write(file, text)?
    assert_eq(csv::read(file)?.try_map(|row| row), Ok(sales), text)
}

# Names may wrap, however many do.
let wrapped = (0..100).map(|n| f",\"Q{n}\r\nscore\"").join("")
assert_eq(csv::decode(clean.replace("paid", "paid" + wrapped)), Ok(sales))

# A table of one column is not split, so its commas are not lost.
struct Price { price: Float }
print(csv::decode("price\n2,5\n", decimal: ',').map(|rows: List<Price>| rows))
# out: Ok([Price { price: 2.5 }])

# Other columns, and the rows above the header, need not be UTF-8.
let latin = Bytes::from_list([0xe9])
fs::write_bytes(file, latin + "\nprice,note\n1,".to_bytes() + latin + "\n".to_bytes() + latin)?
let prices: Iter<Result<Price, String>> = csv::read(file)?
for row in prices { print(row.map_err(|error| error.replace(folder, "…"))) }
# out: Ok(Price { price: 1.0 })
# out: Err("cannot read `…/sales.csv`: line 4, column \"price\": it is not UTF-8 (byte 0xe9)")
struct Accent { price: Float, café: Option<Int> }
fs::write_bytes(file, "price,caf".to_bytes() + latin)?
print(csv::read(file).map(|_: Iter<Result<Accent, String>>| ()).unwrap_err().replace(folder, "…"))
# out: cannot read `…/sales.csv`: line 1: the name "caf�" is not UTF-8
fs::write_bytes(file, "price\n1".to_bytes() + Bytes::from_list([0xff, 10]))?
let last: Iter<Result<Price, String>> = csv::read(file)?
print(last.next().unwrap().unwrap_err().replace(folder, "…"))
# out: cannot read `…/sales.csv`: line 2: it is not UTF-8 (byte 0xff)
fs::write_bytes(file, Bytes::from_list([0xff, 0xfe, 0x70, 0, 0x72, 0]))?
print(csv::read(file).map(|_: Iter<Result<Price, String>>| ()).unwrap_err().replace(folder, "…"))
# out: cannot read `…/sales.csv`: it is UTF-16, and must be saved as UTF-8
fs::remove_all(folder)?
