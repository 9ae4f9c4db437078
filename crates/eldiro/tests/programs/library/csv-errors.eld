use std::csv

struct Sale { name: String, price: Float, count: Int = 1 }
struct Twins { ab: Option<Int>, a_b: Option<Int> }

fn refuse(text: String, decimal: Char = '.') {
    let sales: Result<List<Sale>, String> = csv::decode(text, decimal)
    print(sales.unwrap_err())
}

refuse("")
# out: there is no header, as there are no rows
refuse("Sales\nname,cost\ntea,1\n")
# out: no row is a header that names `price`; the closest is line 2, with "name", "cost"
refuse("name,price,Price ,price\n")
# out: line 1: the columns "price" and "price" both mean the field `price`
refuse("name,PRICE,Price\n")
# out: line 1: the columns "PRICE" and "Price" both mean the field `price`
refuse("name,price\r\n\"two\r\nlines\",1\r\n\r\ntea,n/a\r\n")
# out: line 5, column "price": expected a number (`Float`), found "n/a"
refuse("name,price\r\rtea,\r")
# out: line 3, column "price": expected a number (`Float`), found an empty cell
refuse("name,price\ntea\n")
# out: line 2, column "price": expected a number (`Float`), found the end of the row
refuse("name,price,\ntea,2,5,\n")
# out: line 2 has 4 cells, but the header has 3; a cell that holds the separator needs quotes
refuse("name;price\ntea;-1.234,5\n", decimal: ',')
# out: line 2, column "price": expected a number (`Float`), found "-1.234,5"; `decimal` is ',', and digits in groups must be read as a `String`
refuse("\"Sorted by\nname,price\nand more\"\nname\n")
# out: no row is a header that names `price`; the closest is line 4, with "name"
refuse("name,price\ntea,2,5\n")
# out: line 2 has 3 cells, but the header has 2; a cell that holds the separator needs quotes
refuse("name;price\ntea;2,5\n")
# out: line 2, column "price": expected a number (`Float`), found "2,5"; if ',' is the decimal mark, pass `decimal: ','`
refuse("name;price\ntea;1.234\n", decimal: ',')
# out: line 2, column "price": expected a number (`Float`), found "1.234"; if '.' is the decimal mark, pass `decimal: '.'`
refuse("name;price;count\ntea;1;1,200\n")
# out: line 2, column "count": expected a whole number (`Int`), found "1,200"; `decimal` is '.', and digits in groups must be read as a `String`
refuse("name,price,count\ntea,1,2.0\n")
# out: line 2, column "count": expected a whole number (`Int`), found "2.0"
refuse("name,price,count\ntea,1,99999999999999999999\n")
# out: line 2, column "count": expected a whole number (`Int`), found "99999999999999999999", which is too large
refuse("name,price\ntea,1\n\"jam,2\nham,3\n")
# out: line 3: a quote is never closed
refuse("name,price\n\"tea,1\n\"jam\",2\n")
# out: line 2: a cell goes on after its closing quote, or a quote is missing
for text in ["AB\n1\n", "other\n1\n"] { print(csv::decode(text).map(|_: List<Twins>| ()).unwrap_err()) }
# out: line 1: the column "AB" could mean `ab` or `a_b`
# out: no row is a header that names any of `ab`, `a_b`; the closest is line 1, with "other"

let _sales: List<Sale> = csv::decode("", decimal: ';')? # runtime-error
# err: `decimal` must be '.' or ','
