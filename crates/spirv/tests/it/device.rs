//! Every module here passes `spirv-val` and then runs on a Vulkan device.

use std::process::Command;
use std::sync::{LazyLock, Mutex};

use engine::Precision;
use fastrand::Rng;
use monomorph::{Builder, Entry};
use types::{FnRef, Ty};

use crate::modules::{DOUBLE, many_functions};
use crate::vulkan::Device;
use crate::{KERNELS, compile};

/// It is not a multiple of the size of a workgroup, so the last one runs past the end.
const INPUTS: usize = 10_000;

macro_rules! on_device {
    ($($name:ident $body:block)*) => {$(
        #[test]
        #[ignore = "needs spirv-val and a Vulkan driver"]
        fn $name() $body
    )*};
}

macro_rules! agree_with_the_vm {
    ($($name:ident)*) => { on_device! { $($name { check_against_vm(KERNELS, stringify!($name)) })* } };
}

agree_with_the_vm! {
    collatz quotient remainder by_constants bits int_methods nested_exits stepped is_prime logic
    matching ray_marching own_iterator constants generics uncontracted float_remainder rounding
    to_int to_float zeros scene matrices particles labels let_chains swaps
    bit_methods divisors sign named_arguments mixed_operators chains generators
}

on_device! {
    mandelbrot {
        check_against_vm(include_str!("../../examples/vulkan/mandelbrot.eld"), "escape");
    }

    generated_kernels {
        let count = std::env::var("ELDIRO_KERNELS").map_or(20, |count| count.parse().unwrap());
        for seed in 0..count {
            println!("cargo run -p eldiro-generator -- --kernel {seed}");
            check_against_vm(&generator::kernel(seed), "kernel");
        }
    }

    the_modules_of_the_other_tests {
        check_against_vm(DOUBLE, "k");
        check_against_vm(&many_functions(), "k");
    }

    overflow_wraps {
        let (max, min) = (i64::MAX, i64::MIN);
        check_ints("a + b", &[(max, 1, min)]);
        check_ints("a - b", &[(min, 1, max)]);
        check_ints("a * b", &[(max, 2, -2)]);
        check_ints("-a + b.abs()", &[(min, 0, min), (0, min, min)]);
        check_ints("a << b", &[(1, 65, 2), (1, -1, min)]);
        // The CPU's optimiser may take it for granted that a sum which did not fail is larger.
        check_ints("(a + 1 > a) as Int", &[(max, 0, 0), (0, 0, 1)]);
    }

    division_by_zero_gives_zero {
        check_ints("a / b", &[(7, 0, 0), (i64::MIN, -1, i64::MIN), (-7, 2, -3)]);
        check_ints("a % b", &[(7, 0, 0), (i64::MIN, -1, 0), (-7, 2, -1)]);
        check_ints("a / 0 + b % 0 + 1", &[(7, 7, 1)]);
    }

    a_bad_argument_to_the_library_gives_zero {
        check_ints("a.pow(b) + 1", &[(2, -1, 0), (2, 3, 9)]);
        check_ints("5.clamp(a, b) + 1", &[(3, 1, 0), (1, 3, 4)]);
        check_ints("for _ in (0..a).step_by(b) {}; 1", &[(3, 0, 0), (3, 1, 1)]);
        check_ints("(1..9).iter().step_by(a).take(b).sum()", &[(0, 1, 0), (1, -1, 0), (2, 2, 4)]);
    }

    the_shortest_buffer_is_the_bound {
        let module = valid_module("fn k(a: Int, b: Int) -> Int { a + b }", "k", Precision::Double);
        let inputs = [ints([1, 2, 3]), ints([10, 20])];
        let mut output = ints([-1; 4]);
        run(&module, &inputs, &mut output, 200);
        assert_eq!(output, ints([11, 22, -1, -1]));
    }

    a_kernel_may_have_no_parameters {
        let module = valid_module("fn k() -> Int { 7 }", "k", Precision::Double);
        let mut output = ints([0; 2]);
        run(&module, &[], &mut output, 2);
        assert_eq!(output, ints([7, 7]));
    }

    single_precision_comes_near {
        check_single("x.sin() + x.cos() * (x / 4.0).tan()", |x| x.sin() + x.cos() * (x / 4.0).tan());
        check_single("x.exp() + x.atan2(0.5)", |x| x.exp() + x.atan2(0.5));
        check_single("x.sin().asin() + x.atan()", |x| x.sin().asin() + x.atan());
        check_single("(x / 9.0).acos() + x.tanh()", |x| (x / 9.0).acos() + x.tanh());
        check_single("x.sinh() + 2.0 * x.cosh()", |x| x.sinh() + 2.0 * x.cosh());
        check_single("x.cbrt() + x.hypot(-2.0)", |x| x.cbrt() + x.hypot(-2.0));
        check_single("x.abs().ln() + x.abs().log2()", |x| x.abs().ln() + x.abs().log2());
        check_single("x.abs().log10() + x.pow(3.0)", |x| x.abs().log10() + x.powf(3.0));
        check_single("x % 0.75 + (x as Int) as Float", |x| x % 0.75 + x.trunc());
    }
}

/// Compares bits, on the first inputs for which the VM does not fail. All NaNs count as one.
fn check_against_vm(text: &str, name: &str) {
    let module = valid_module(text, name, Precision::Double);
    let (params, result, mut on_vm) = vm_function(text, name);
    let mut rng = Rng::with_seed(0);
    let cases = (0..10 * INPUTS).filter_map(|_| {
        let args = Vec::from_iter(params.iter().map(|ty| random_word(&mut rng, ty)));
        Some((on_vm(&args)?, args))
    });
    let cases = Vec::from_iter(cases.take(INPUTS));
    assert_eq!(cases.len(), INPUTS, "the VM fails too often");

    let size = |ty: &Ty| if *ty == Ty::Bool { 4 } else { 8 };
    let inputs = Vec::from_iter(params.iter().enumerate().map(|(at, ty)| {
        let words = cases.iter().map(|(_, args)| args[at].to_le_bytes());
        Vec::from_iter(words.flat_map(|bytes| bytes.into_iter().take(size(ty))))
    }));
    let mut output = vec![0xab; INPUTS * size(&result)];
    run(&module, &inputs, &mut output, INPUTS);

    let outputs = output.chunks(size(&result));
    let differences = cases
        .iter()
        .zip(outputs)
        .filter_map(|((word, args), bytes)| {
            let actual = (bytes.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte));
            let (expected, actual) = (show(*word, &result), show(actual, &result));
            let args = args.iter().zip(&params).map(|(&word, ty)| show(word, ty));
            let call = || format!("{name}({})", Vec::from_iter(args).join(", "));
            (expected != actual).then(|| format!("{} is {expected}, not {actual}", call()))
        });
    let differences = Vec::from_iter(differences);
    let first = &differences[..differences.len().min(5)];
    assert!(first.is_empty(), "{} differ: {first:#?}", differences.len());
}

/// The types of the parameters and of the result, and a way to call it on unoptimised code.
fn vm_function(text: &str, name: &str) -> (Vec<Ty>, Ty, impl FnMut(&[u64]) -> Option<u64>) {
    let mut hir = hir::Program::new();
    let mut types = types::Types::new(&hir);
    let source = hir::Source {
        name: "a.eld".into(),
        text: text.into(),
    };
    let added = hir.add_file(source, &mut hir::NoModules);
    types.check(&hir, &added);
    let db = types.db(&hir);
    let Some(hir::Definition::Function(function)) = hir.find_value(added.module, name) else {
        panic!("there is no function `{name}`");
    };

    let (mut program, mut builder) = (mir::Program::default(), Builder::default());
    let args = Default::default();
    let kernel = FnRef { function, args };
    let entries = [Entry::Script(&added), Entry::Function(&kernel)];
    let [script, kernel] = entries.map(|entry| builder.build(db, &mut program, entry).unwrap());
    mir::generator::lower(&mut program, 0);
    let (mut runtime, mut vm, mut code) =
        (runtime::Runtime::new(), vm::Vm::new(), vm::Code::default());
    runtime.link(&program).unwrap();
    code.grow(&program);
    let mut run = move |function, args: &[u64], results: &mut [u64]| {
        // SAFETY: the script runs first, and a kernel's arguments are numbers of the right kinds.
        unsafe { vm.call(&mut runtime, &program, &code, function, args, results) }
    };
    run(script, &[], &mut []).unwrap();

    let call = move |args: &[u64]| {
        let mut result = [0];
        run(kernel, args, &mut result).ok().map(|()| result[0])
    };
    let signature = db.signature(function);
    (
        signature.params().to_vec(),
        signature.result().clone(),
        call,
    )
}

fn random_word(rng: &mut Rng, ty: &Ty) -> u64 {
    const INTS: [i64; 8] = [
        0,
        1,
        -1,
        1 << 32,
        -(1 << 31),
        (1 << 53) + 1,
        i64::MIN,
        i64::MAX,
    ];
    const FLOATS: [f64; 8] = [
        0.0,
        0.5,
        1.0,
        0.49999999999999994,
        9.3e18,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    match (ty, rng.u8(..10)) {
        (Ty::Bool, _) => rng.bool().into(),
        (Ty::Int, 0) => INTS[rng.usize(..8)].cast_unsigned(),
        (Ty::Int, 1..=4) => rng.i64(-100..100).cast_unsigned(),
        (Ty::Int, _) => (rng.i64(..) >> rng.u32(..64)).cast_unsigned(),
        (_, 0) => FLOATS[rng.usize(..8)].to_bits() | u64::from(rng.bool()) << 63,
        (_, 1) => (f64::from(rng.i32(-20..20)) / 2.0).to_bits(),
        (_, 2) => ((rng.f64() - 0.5) * 2_f64.powi(rng.i32(-70..70))).to_bits(),
        _ => (rng.f64() * 4.0 - 2.0).to_bits(),
    }
}

fn show(word: u64, ty: &Ty) -> String {
    match ty {
        Ty::Float => format!("{:?}", f64::from_bits(word)),
        _ => word.cast_signed().to_string(),
    }
}

/// Each case is `a`, `b` and the result.
fn check_ints(body: &str, cases: &[(i64, i64, i64)]) {
    let text = format!("fn k(a: Int, b: Int) -> Int {{ {body} }}");
    let module = valid_module(&text, "k", Precision::Double);
    let inputs = [
        ints(cases.iter().map(|it| it.0)),
        ints(cases.iter().map(|it| it.1)),
    ];
    let mut output = vec![0xab; 8 * cases.len()];
    run(&module, &inputs, &mut output, cases.len());
    assert_eq!(output, ints(cases.iter().map(|it| it.2)), "{body}");
}

fn check_single(body: &str, expected: fn(f32) -> f32) {
    let text = format!("fn k(x: Float) -> Float {{ {body} }}");
    let module = valid_module(&text, "k", Precision::Single);
    let xs = (0..INPUTS).map(|index| (index as f32 + 0.5) / 2000.0 - 2.5);
    let input = Vec::from_iter(xs.clone().flat_map(f32::to_le_bytes));
    let mut output = vec![0xff; input.len()];
    run(&module, &[input], &mut output, INPUTS);
    for (x, &bytes) in xs.zip(output.as_chunks().0) {
        let actual = f32::from_le_bytes(bytes);
        assert!(
            (actual - expected(x)).abs() < 2e-3,
            "{body} at {x} is {actual}"
        );
    }
}

fn ints(values: impl IntoIterator<Item = i64>) -> Vec<u8> {
    values.into_iter().flat_map(i64::to_le_bytes).collect()
}

fn valid_module(text: &str, name: &str, precision: Precision) -> Vec<u8> {
    let shader = compile(text, name, precision).unwrap_or_else(|error| panic!("{error}"));
    let (module, file) = (shader.to_bytes(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &module).unwrap();
    let mut validator = Command::new("spirv-val");
    let validator = validator
        .args(["--target-env", "vulkan1.1"])
        .arg(file.path());
    let output = validator.output().expect("spirv-val is installed");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    module
}

fn run(module: &[u8], inputs: &[Vec<u8>], output: &mut [u8], count: usize) {
    static DEVICE: LazyLock<Mutex<Device>> = LazyLock::new(|| Device::open().unwrap().into());
    let result = DEVICE.lock().unwrap().run(module, inputs, output, count);
    result.unwrap();
}
