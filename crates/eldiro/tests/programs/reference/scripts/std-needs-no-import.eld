let queue: std::collections::Deque<Int> = std::collections::Deque::new()
queue.push_back(1)
if let std::json::Json::Int(n) = std::json::parse("2")? { queue.push_back(n) }
std::io::write(queue.to_list())
print("")
# out: [1, 2]
std::process::exit(3)
# exit: 3
