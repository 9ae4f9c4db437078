use std::csv

let table = [["item", "price", "note"], ["tea", "2,5", "a;b"], ["jam", "3", ""], ["ham", "4", "x"]]
for text in [
    "item,price,note\ntea,\"2,5\",a;b\njam,3,\nham,4,x\n",
    "\u{feff}item;price;note\rtea;2,5;\"a;b\"\rjam;3;\r;;\rham;4;x",
    "Sales, May\n\nitem\tprice\tnote\ntea\t2,5\ta;b\njam\t3\t\nham\t4\tx\n",
    "Sales,,,\r\nBy:,Accounts,,\r\nitem ,price,note,\r\ntea,\"2,5\",a;b,\r\njam,3,,\r\nham,4,x,\r\n",
    "item, price, note\ntea, \"2,5\", a;b\njam, 3, \nham, 4, x\n",
] {
    assert_eq(csv::parse(text), Ok(table), text)
}

print(csv::parse("name,city,\nann,Oslo,new\nbob,Rome,old\n"))
# out: Ok([["name", "city", ""], ["ann", "Oslo", "new"], ["bob", "Rome", "old"]])
print(csv::parse("name,city\nann,Oslo, NO\nbob,Rome, IT\n"))
# out: Err("line 2 has 3 cells, but the header has 2; a cell that holds the separator needs quotes")
print(csv::parse("Guests\nname,note\nann,\nbob,\ncy,vegan\n"))
# out: Ok([["name", "note"], ["ann", ""], ["bob", ""], ["cy", "vegan"]])
print(csv::parse("Guests,\nname,note\nann,\nbob,\n"))
# out: Ok([["name", "note"], ["ann", ""], ["bob", ""]])
print(csv::parse("Shop\nSales\nMay\n\nitem,price\ntea,2\n"))
# out: Ok([["item", "price"], ["tea", "2"]])
print(csv::parse("price\n2,5\n3,5\n"))
# out: Ok([["price"], ["2,5"], ["3,5"]])
print(csv::parse("a,b\n1,2\n3"))
# out: Err("line 3 has only 1 of the header's 2 cells")
print(csv::parse(""))
# out: Ok([])
print(csv::parse("name\nSmith, J\nAl\nBo\n"))
# out: Ok([["name"], ["Smith, J"], ["Al"], ["Bo"]])
print(csv::parse("Population\nland,2030,2031\nAtlantis,0,0\n"))
# out: Ok([["land", "2030", "2031"], ["Atlantis", "0", "0"]])
print(csv::parse(",a,b\n0,1,2\n"))
# out: Ok([["", "a", "b"], ["0", "1", "2"]])
print(csv::parse("item,price\ntea,2,5\njam,3,5\n"))
# out: Err("line 2 has 3 cells, but the header has 2; a cell that holds the separator needs quotes")
print(csv::parse("a,b\n1,\"2\n"))
# out: Err("line 2: a quote is never closed")
