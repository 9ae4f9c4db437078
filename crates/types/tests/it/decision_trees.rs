//! Random matches, against the plain way to run them: trying each pattern on every value.

use fastrand::Rng;
use hir::{BodyId, Database, Expr, FunctionId, Literal, Pat, PatIdx, Variable};
use types::matching::{Clause, Decision, DecisionId, Projection, Tree};

use crate::Fixture;

#[derive(Clone)]
enum Type {
    Bool,
    Int,
    Option(Box<Type>),
    Pair(Box<[Type; 2]>),
    ListOfBools,
}

/// A number, the position of a variant or the length of a list, and the values inside.
#[derive(Clone, Debug, PartialEq)]
struct Value(i64, Vec<Value>);

type Bindings = Vec<(Variable, Value)>;

impl Type {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        match rng.u32(0..if depth == 0 { 3 } else { 7 }) {
            0 => Self::Bool,
            1 => Self::Int,
            2 => Self::ListOfBools,
            3 => Self::Option(Self::random(rng, depth - 1).into()),
            _ => Self::Pair([(); 2].map(|()| Self::random(rng, depth - 1)).into()),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Bool => "Bool".to_owned(),
            Self::Int => "Int".to_owned(),
            Self::Option(inner) => format!("Option<{}>", inner.text()),
            Self::Pair(pair) => format!("({}, {})", pair[0].text(), pair[1].text()),
            Self::ListOfBools => "List<Bool>".to_owned(),
        }
    }

    /// Enough values to tell apart any two patterns that [`Self::pattern`] writes.
    fn values(&self) -> Vec<Value> {
        let plain = |key| Value(key, Vec::new());
        match self {
            Self::Bool => (0..2).map(plain).collect(),
            Self::Int => (0..5).map(plain).collect(),
            Self::Option(inner) => {
                let somes = inner.values().into_iter().map(|it| Value(1, vec![it]));
                somes.chain([plain(0)]).collect()
            }
            Self::Pair(pair) => {
                let (mut values, rights) = (Vec::new(), pair[1].values());
                for left in pair[0].values() {
                    let with = |right: &Value| Value(0, vec![left.clone(), right.clone()]);
                    values.extend(rights.iter().map(with));
                }
                values
            }
            Self::ListOfBools => {
                let list = |len, bits: i64| (0..len).map(|at| plain(bits >> at & 1)).collect();
                let lists = |len| (0..1_i64 << len).map(move |bits| Value(len, list(len, bits)));
                (0..=4).flat_map(lists).collect()
            }
        }
    }

    /// Alternatives must bind the same names, so inside them we bind none.
    fn pattern(&self, rng: &mut Rng, names: u32) -> String {
        let name = |rng: &mut Rng| format!("_v{}", rng.u32(..names));
        match (rng.u32(0..10), self) {
            (0, _) if names > 0 => name(rng),
            (0 | 1, _) => "_".to_owned(),
            (2, _) => format!("{} | {}", self.pattern(rng, 0), self.pattern(rng, 0)),
            (_, Self::Bool) => rng.bool().to_string(),
            (3..7, Self::Int) => rng.u32(0..4).to_string(),
            (_, Self::Int) => format!("{}..={}", rng.u32(0..2), rng.u32(1..4)),
            (3..5, Self::Option(_)) => "None".to_owned(),
            (_, Self::Option(inner)) => format!("Some({})", inner.pattern(rng, names)),
            (_, Self::Pair(pair)) => {
                let [left, right] = pair.each_ref().map(|it| it.pattern(rng, names));
                format!("({left}, {right})")
            }
            (choice, Self::ListOfBools) => {
                let elements = (0..rng.u32(0..3)).map(|_| Self::Bool.pattern(rng, names));
                let mut elements: Vec<_> = elements.collect();
                let at = rng.usize(0..=elements.len());
                match choice {
                    3 if names > 0 => elements.insert(at, format!("..{}", name(rng))),
                    3..8 => elements.insert(at, "..".to_owned()),
                    _ => {}
                }
                format!("[{}]", elements.join(", "))
            }
        }
    }
}

impl Value {
    fn part(&self, projection: Projection) -> Value {
        let len = self.1.len();
        match projection {
            Projection::Field { index, .. } | Projection::FromStart(index) => self.1[index].clone(),
            Projection::FromEnd(count) => self.1[len - count].clone(),
            Projection::Rest { before, after } => {
                let rest = &self.1[before..len - after];
                Value(rest.len() as i64, rest.to_vec())
            }
        }
    }
}

fn fits(code: &Database, pat: PatIdx, value: &Value, bound: &mut Bindings) -> bool {
    let key = |literal: &Literal| match *literal {
        Literal::Bool(it) => i64::from(it),
        Literal::Int(it) => it,
        // The test writes no such literal, and has no value with this key.
        Literal::Float(_) | Literal::Char(_) | Literal::String(_) => -1,
    };
    let mut all = |pats: &[PatIdx], values: &[Value]| {
        let mut pairs = pats.iter().zip(values);
        pairs.all(|(&pat, value)| fits(code, pat, value, bound))
    };
    let Value(own_key, parts) = value;
    match &code[pat] {
        Pat::Wildcard | Pat::Invalid(_) => true,
        Pat::Bind(variable) => {
            bound.push((*variable, value.clone()));
            true
        }
        Pat::Literal(literal) => key(literal) == *own_key,
        Pat::Range { start, end } => (key(start)..=key(end)).contains(own_key),
        Pat::Tuple(items) => all(items, parts),
        Pat::Variant { variant, fields } => {
            i64::from(variant.index) == *own_key && fields.iter().all(|it| all(&[it.1], parts))
        }
        Pat::List {
            before, rest: None, ..
        } => parts.len() == before.len() && all(before, parts),
        Pat::List {
            before,
            rest: Some(rest),
            after,
        } => {
            let middle = Projection::Rest {
                before: before.len(),
                after: after.len(),
            };
            parts.len() >= before.len() + after.len()
                && all(before, parts)
                && all(&[*rest], &[value.part(middle)])
                && all(after, &parts[parts.len() - after.len()..])
        }
        Pat::Or(choices) => choices.iter().any(|&it| fits(code, it, value, bound)),
    }
}

/// The arms that a value tries if every guard fails, each with its bindings.
fn arms_by_patterns(code: &Database, clauses: &[Clause], value: &Value) -> Vec<(usize, Bindings)> {
    let mut arms = Vec::new();
    for (arm, clause) in clauses.iter().enumerate() {
        let mut bound = Vec::new();
        if fits(code, clause.pat, value, &mut bound) {
            arms.push((arm, bound));
            if clause.guard.is_none() {
                break;
            }
        }
    }
    arms
}

/// The same, found by going down a tree.
fn arms_by_tree(tree: &Tree, root: DecisionId, value: &Value) -> Vec<(usize, Bindings)> {
    let mut parts = std::collections::HashMap::from([(0, value.clone())]);
    let (mut arms, mut next) = (Vec::new(), Some(root));
    while let Some(decision) = next {
        next = match &tree.decisions[decision] {
            Decision::NoMatch | Decision::Pruned => None,
            Decision::Arm {
                arm,
                bindings,
                otherwise,
            } => {
                let bound = bindings.iter().map(|(it, part)| (*it, parts[part].clone()));
                arms.push((*arm, bound.collect()));
                *otherwise
            }
            Decision::Test(test) => {
                let value = parts[&test.part].clone();
                let mut cases = test.cases.iter();
                let case = cases.find(|it| it.keys.iter().any(|keys| keys.contains(&value.0)));
                let case = case.expect("every key has a case");
                parts.extend(case.parts.iter().map(|&(id, at)| (id, value.part(at))));
                Some(case.then)
            }
        };
    }
    // A guard is tried again for each alternative of its pattern that fits.
    arms.dedup();
    arms
}

/// Checks one match, and returns the arms that the checker says it lacks.
fn check_match(ty: &Type, values: &[Value], arms: &[String], first_witness: usize) -> Vec<String> {
    let lines: String = arms.iter().map(|arm| format!("{arm} => (),\n")).collect();
    let text = format!(
        "fn f(x: {}, g: Bool) {{ match x {{\n{lines}}} }}",
        ty.text()
    );
    let fixture = Fixture::new(&text);
    let (types, diagnostics) = fixture.check();
    let db = types.db(&fixture.hir);
    let body = BodyId::Function(FunctionId::new(fixture.added.module, 0));
    let code = &db.hir.body(body).db;
    let found = code.exprs.iter().find_map(|(expr, node)| match node {
        Expr::Match { arms, .. } => Some((expr, Vec::from_iter(arms.iter().map(Clause::from)))),
        _ => None,
    });
    let (expr, clauses) = found.expect("the body is a `match`");

    let tree = db
        .decision_tree(code, &clauses)
        .expect("the patterns are small");
    let (mut unreachable, mut is_missing) = (Vec::from_iter(0..arms.len()), false);
    let mut witnesses = Vec::from_iter(&clauses[first_witness..]);
    for value in values {
        let tried = arms_by_patterns(code, &clauses, value);
        let walks = (tree.roots.iter()).flat_map(|&root| arms_by_tree(&tree, root, value));
        let mut walked: Vec<_> = walks.collect();
        if tree.roots.len() > 1 {
            walked.truncate(tried.len());
        }
        assert_eq!(walked.len(), tried.len(), "{value:?} in {text}");
        for ((arm, bound), (wanted_arm, wanted)) in walked.iter().zip(&tried) {
            let is_same = bound.len() == wanted.len() && bound.iter().all(|it| wanted.contains(it));
            assert!(arm == wanted_arm && is_same, "{value:?} in {text}");
        }
        unreachable.retain(|&arm| tried.iter().all(|it| it.0 != arm));
        let taken = tried.last().filter(|it| clauses[it.0].guard.is_none());
        is_missing |= taken.is_none();
        if taken.is_some_and(|it| it.0 >= first_witness) {
            witnesses.retain(|it| !fits(code, it.pat, value, &mut Vec::new()));
        }
    }
    assert!(witnesses.is_empty(), "a witness is not missing in {text}");

    let reports = |code: &str| {
        let with_code = diagnostics.iter().filter(|it| it.code.to_string() == code);
        let before = with_code.map(|it| &text[..it.primary.span.range.start().into()]);
        Vec::from_iter(before.map(|text| text.matches('\n').count().saturating_sub(1)))
    };
    assert_eq!(reports("W0401"), unreachable, "{text}");
    assert_eq!(reports("E0420").len(), usize::from(is_missing), "{text}");
    db.missing_cases(body, expr)
}

#[test]
fn trees_agree_with_trying_every_value() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let ty = Type::random(rng, 2);
        if ty.text().matches("List").count() + ty.text().matches("Int").count() > 2 {
            continue;
        }
        let values = ty.values();
        let arm = |_| ty.pattern(rng, u32::MAX) + if rng.u32(0..6) == 0 { " if g" } else { "" };
        let mut arms: Vec<_> = (0..1 + seed % 6).map(arm).collect();
        let written = arms.len();
        let missing = check_match(&ty, &values, &arms, written);
        if !missing.is_empty() {
            arms.extend(missing);
            assert_eq!(check_match(&ty, &values, &arms, written), [""; 0]);
        }
    }
}
