use std::collections::Deque
use std::json
use std::json::Json
use std::time::{Date, DateTime}

fn round_trip<T: Data + Eq>(value: T) {
    let text = json::encode(value)
    assert_eq(json::decode(text), Ok(value))
    assert_eq(json::encode(value, pretty: true), json::pretty(json::parse(text).unwrap()))
    print(text)
}

enum Suit { Hearts, Spades }
enum Move { Pass, Bid(Int), Swap(Suit, Suit), Play { suit: Suit, rank: Int = 1 } }
enum Tree<T> { Leaf, Node(Tree<T>, T, Tree<T>) }
struct Nothing {}
struct Wide { many: Option<(Int, Int, Int, Int, Int, Float, Float, Float, String)>, unit: () }

round_trip(((), 'é', true, Int::MIN, -0.5, "a\n\"b\""))
# out: [null,"é",true,-9223372036854775808,-0.5,"a\n\"b\""]
round_trip([Move::Pass, Move::Bid(3), Move::Swap(Suit::Hearts, Suit::Spades)])
# out: ["Pass",{"Bid":3},{"Swap":["Hearts","Spades"]}]
round_trip(Move::Play { suit: Suit::Spades, rank: 9 })
# out: {"Play":{"suit":"Spades","rank":9}}
round_trip(Tree::Node(Tree::Leaf, [true, false], Tree::Leaf))
# out: {"Node":["Leaf",[true,false],"Leaf"]}
round_trip(([-1: "a"], [Suit::Spades: [Suit::Hearts]], ["": Nothing {}]))
# out: [{"-1":"a"},{"Spades":["Hearts"]},{"":{}}]
round_trip(([3, 1].to_set(), "hi".to_bytes(), [(), ()], [Some(1), None]))
# out: [[3,1],[104,105],[null,null],[1,null]]
round_trip([Ok(1), Err("no")])
# out: [{"Ok":1},{"Err":"no"}]
round_trip([Wide { many: Some((1, 2, 3, 4, 5, 0.5, 1.0, 1e300, "x")), unit: () }])
# out: [{"many":[1,2,3,4,5,0.5,1.0,1e+300,"x"],"unit":null}]
round_trip([Date::parse("2031-02-03")?: 1].keys())
# out: ["2031-02-03"]
round_trip(DateTime::parse("2031-02-03T04:05:06.5+01:00")?)
# out: "2031-02-03T04:05:06.5+01:00"
round_trip(["any": Json::List([Json::Null, Json::Float(2.0)])])
# out: {"any":[null,2.0]}

let queue: Deque<String> = json::decode("[\"b\", \"c\", \"d\"]")?
queue.push_front("a")
print(json::encode(queue))
# out: ["a","b","c","d"]
queue.push_back("e")
queue.pop_front()
print(json::encode(queue))
# out: ["b","c","d","e"]
let empty: Deque<Int> = json::decode("[]")?
print((empty.front(), json::encode(empty)))
# out: (None, "[]")
for n in 0..3 { empty.push_front(n) }
print(empty)
# out: Deque[2, 1, 0]

let loose: List<Move> = json::decode(r"""["pass", {"PLAY": {"Suit": "hearts"}}]""")?
print(loose)
# out: [Pass, Play { suit: Hearts, rank: 1 }]
print(json::encode([Float::NAN]))
# out: [null]

struct Ring { next: Option<Ring> }
let ring = Ring { next: None }
ring.next = Some(ring)
json::encode(ring) # runtime-error
# err: holds itself
