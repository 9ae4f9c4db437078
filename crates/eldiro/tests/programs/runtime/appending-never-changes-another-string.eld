# Long strings share a buffer, and only the longest may grow into it.
struct Log { text: String }

let log = Log { text: "" }
let snapshots: List<String> = []
for i in 0..300 {
    log.text += "abc"
    if i % 100 == 99 { snapshots.push(log.text) }
}
let left = log.text + "<"
let right = log.text + ">"
print(snapshots.map(|text| text.len())) # out: [300, 600, 900]
print(left[898..] + right[898..]) # out: bc<bc>
print((snapshots[0] + "!")[298..] + snapshots[1][298..302]) # out: bc!bcab
print(log.text + log.text == "abc".repeat(600)) # out: true
