//! Interrupts the compiler at checks all through its stages. The session must go on as if the input
//! had never been typed.

use engine::{Session, Stop};
use runtime::ForcedStop;

use crate::{add, answer, sessions};

const EARLIER: &str = r#"
trait Named { fn name(self) -> String }
struct Point { x: Int, y: Int }
fn twice<T>(item: T) -> List<T> { [item, item] }
let origin = Point { x: 0, y: 0 }
let waiting = []
"#;

/// It adds to what `EARLIER` declared, in each way that an input can.
const CANCELLED: &str = r#"
use std::collections::Heap
enum Shape { Dot(Point), Line(Point, Point) }
impl Named for Point { fn name(self) -> String { f"({self.x} {self.y})" } }
fn describe(shape: Shape) -> String {
    match shape { Shape::Dot(at) => at.name(), Shape::Line(_, _) => "line" }
}
waiting.push(Shape::Dot(origin))
let heap = Heap::new()
for n in twice(3) { heap.push(n) }
f"{waiting.map(describe)} {heap.pop()}"
"#;

/// The same names at other types, which code left over from `CANCELLED` would get wrong.
const INSTEAD: &str = r#"
struct Shape { label: String }
impl Named for Point { fn name(self) -> String { "point" } }
let named: List<dyn Named> = [origin]
f"{twice(Shape { label: named[0].name() })} {twice(1.5)}"
"#;

#[derive(PartialEq)]
enum Ending {
    Compiling,
    Running,
    Finished,
}

fn submit(session: &mut Session, text: &str) -> Ending {
    let compiled = add(session, text).and_then(|unit| session.compile(&unit).map(|_| unit));
    match compiled.map(|unit| session.run(&unit)) {
        Err(Stop::Interrupted(_)) => Ending::Compiling,
        Ok(Err(Stop::Interrupted(_))) => Ending::Running,
        Ok(Ok(())) => Ending::Finished,
        other => panic!("{other:?}"),
    }
}

/// Interrupts `CANCELLED` at its n-th check, and sees that the session can go on.
fn interrupt(mut session: Session, check: u64) -> Ending {
    answer(&mut session, EARLIER);
    session.force_stop(ForcedStop::AtCheck(check));
    let ending = submit(&mut session, CANCELLED);
    match ending {
        Ending::Compiling if check.is_multiple_of(3) => {
            assert_eq!(answer(&mut session, CANCELLED), r#""[\"(0 0)\"] Some(3)""#);
        }
        Ending::Compiling => assert_eq!(
            answer(&mut session, INSTEAD),
            r#""[Shape { label: \"point\" }, Shape { label: \"point\" }] [1.5, 1.5]""#
        ),
        // A back end compiles a function when it is first called.
        Ending::Running => assert_eq!(answer(&mut session, "twice(3).sum() + origin.x"), "6"),
        Ending::Finished => {}
    }
    ending
}

#[test]
#[ignore = "slow"]
fn a_session_goes_on_after_an_interrupt_at_any_check() {
    let endings = |check| sessions().map(|session| interrupt(session, check));
    let (mut check, mut step, mut compiling_stops) = (0, 7, 0);
    let mut has_stopped_running = [false; 2];
    // The steps grow, and the checks of a back end are few and come last. So a step that leads past
    // the end is tried again at half its length.
    while step > 0 {
        let endings = endings(check + step);
        if endings.contains(&Ending::Finished) {
            step /= 2;
            continue;
        }
        for (flag, ending) in has_stopped_running.iter_mut().zip(endings) {
            *flag |= ending == Ending::Running;
            compiling_stops += usize::from(ending == Ending::Compiling);
        }
        check += step;
        step += step.div_ceil(24);
    }
    assert!(compiling_stops > 100, "{compiling_stops}");
    assert_eq!(has_stopped_running, [true; 2]);
}
