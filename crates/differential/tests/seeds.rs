use differential::{Verdict, check_seeds};

#[test]
fn the_engines_agree_on_generated_programs() {
    let verdicts = check_seeds(0..200);
    for (seed, verdict) in &verdicts {
        if let Verdict::Refused(how) | Verdict::Different(how) = verdict {
            panic!("`cargo run -p eldiro-generator -- {seed}`: {how}");
        }
    }
    // Agreement means little unless most programs run to their end and some do not.
    let count = |kind: Verdict| {
        verdicts
            .iter()
            .filter(|(_, verdict)| *verdict == kind)
            .count()
    };
    assert!(count(Verdict::SameOutput) >= 100 && count(Verdict::SameError) >= 20);
}
