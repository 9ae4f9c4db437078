# Generators as cooperative tasks, which yield what they want from a scheduler.

use std::collections::Deque

enum Request { Sleep(Int), Spawn(Task) }
struct Task { name: String, steps: Iter<Request>, wakes_at: Int = 0 }

struct Scheduler { now: Int = 0, tasks: Deque<Task> = Deque::new(), log: List<String> = [] }

impl Scheduler {
    fn note(self, text: String) { self.log.push(f"{self.now}:{text}") }

    fn run(self, until: Int = Int::MAX) {
        while let Some(soonest) = self.tasks.iter().map(|task| task.wakes_at).min() && soonest < until {
            self.now = soonest
            'tasks: for _ in 0..self.tasks.len() {
                let task = self.tasks.pop_front().unwrap()
                if task.wakes_at > self.now {
                    self.tasks.push_back(task)
                    continue
                }
                for request in task.steps {
                    match request {
                        Request::Spawn(child) => self.tasks.push_back(Task { wakes_at: self.now, ..child })
                        Request::Sleep(ticks) => {
                            self.tasks.push_back(Task { wakes_at: self.now + ticks, ..task })
                            continue 'tasks
                        }
                    }
                }
                self.note(f"-{task.name}")
            }
        }
    }

    fn ticker(self, name: String, every: Int = 2, times: Int = 2) -> Task {
        let steps = || for n in 0..times {
            self.note(f"{name}{n}")
            yield Request::Sleep(every)
        }
        Task { name, steps: steps() }
    }

    fn boss(self) -> Iter<Request> {
        yield Request::Spawn(self.ticker("a"))
        yield Request::Sleep(1)
        yield Request::Spawn(self.ticker(times: 3, every: 3, name: "b"))
    }
}

let scheduler = Scheduler {}
scheduler.tasks.push_back(Task { name: "boss", steps: scheduler.boss() })
scheduler.run(until: 5)
print(scheduler.log.join(" ")) # out: 0:a0 1:-boss 1:b0 2:a1 4:-a 4:b1
for task in scheduler.tasks { print(task) } # out: Task { name: "b", steps: <iter>, wakes_at: 7 }
scheduler.run()
print(scheduler.log.iter().skip(6).join(separator: " ")) # out: 7:b2 10:-b
