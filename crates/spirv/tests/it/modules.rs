//! What can be said of a module without a device.

use std::num::NonZeroUsize;

use engine::{Options, Precision};
use expect_test::expect;

use crate::{KERNELS, compile, load};

pub(crate) const DOUBLE: &str = "fn k(x: Float) -> Float { x * 3.0 + 1.0 }";

/// Its functions are too large to be inlined.
pub(crate) fn many_functions() -> String {
    let step = "n = n.wrapping_mul(31) ^ (n >> 7)\n".repeat(10);
    let function = |at| format!("fn f{at}(a: Int) -> Int {{ let mut n = a ^ {at}\n{step}n }}\n");
    let calls = Vec::from_iter((0..40).map(|at| format!("f{at}(a)"))).join(" ^ ");
    String::from_iter((0..40).map(function)) + &format!("fn k(a: Int) -> Int {{ {calls} }}")
}

#[test]
fn a_whole_module() {
    let shader = compile(DOUBLE, "k", Precision::Double).unwrap();
    expect![[r#"
        ; SPIR-V
        ; Version: 1.3
        ; Generator: rspirv
        ; Bound: 40
        OpCapability Shader
        OpCapability Float64
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %1 "main" %14
        OpExecutionMode %1 LocalSize 64 1 1
        OpName %1 "main"
        OpName %9 "x"
        OpName %10 "output"
        OpName %26 "k"
        OpDecorate %6 ArrayStride 8
        OpDecorate %7 Block
        OpMemberDecorate %7 0 Offset 0
        OpDecorate %9 DescriptorSet 0
        OpDecorate %9 Binding 0
        OpDecorate %10 DescriptorSet 0
        OpDecorate %10 Binding 1
        OpDecorate %14 BuiltIn GlobalInvocationId
        OpDecorate %9 NonWritable
        OpDecorate %10 NonReadable
        OpDecorate %37 NoContraction
        OpDecorate %39 NoContraction
        %2 = OpTypeVoid
        %3 = OpTypeFunction %2
        %5 = OpTypeFloat 64
        %6 = OpTypeRuntimeArray %5
        %7 = OpTypeStruct %6
        %8 = OpTypePointer StorageBuffer %7
        %9 = OpVariable  %8  StorageBuffer
        %10 = OpVariable  %8  StorageBuffer
        %11 = OpTypeInt 32 0
        %12 = OpTypeVector %11 3
        %13 = OpTypePointer Input %12
        %14 = OpVariable  %13  Input
        %18 = OpTypeBool
        %27 = OpConstant  %11  0
        %28 = OpTypePointer StorageBuffer %5
        %33 = OpTypeFunction %5 %5
        %36 = OpConstant  %5  3
        %38 = OpConstant  %5  1
        %1 = OpFunction  %2  None %3
        %4 = OpLabel
        %15 = OpLoad  %12  %14
        %16 = OpCompositeExtract  %11  %15 0
        %17 = OpArrayLength  %11  %9 0
        %19 = OpUGreaterThanEqual  %18  %16 %17
        OpSelectionMerge %21 None
        OpBranchConditional %19 %20 %21
        %20 = OpLabel
        OpReturn
        %21 = OpLabel
        %22 = OpArrayLength  %11  %10 0
        %23 = OpUGreaterThanEqual  %18  %16 %22
        OpSelectionMerge %25 None
        OpBranchConditional %23 %24 %25
        %24 = OpLabel
        OpReturn
        %25 = OpLabel
        %29 = OpAccessChain  %28  %9 %27 %16
        %30 = OpLoad  %5  %29
        %31 = OpFunctionCall  %5  %26 %30
        %32 = OpAccessChain  %28  %10 %27 %16
        OpStore %32 %31
        OpReturn
        OpFunctionEnd
        %26 = OpFunction  %5  None %33
        %34 = OpFunctionParameter  %5
        %35 = OpLabel
        %37 = OpFMul  %5  %34 %36
        %39 = OpFAdd  %5  %37 %38
        OpReturnValue %39
        OpFunctionEnd
    "#]]
    .assert_eq(&shader.disassemble());
}

#[test]
fn single_precision_needs_no_doubles() {
    let text = |precision| {
        compile(KERNELS, "matching", precision)
            .unwrap()
            .disassemble()
    };
    assert!(text(Precision::Double).contains("OpCapability Float64"));
    assert!(!text(Precision::Single).contains("OpCapability Float64"));
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let [one, four] = [1, 4].map(|jobs| {
        let options = Options {
            jobs: NonZeroUsize::new(jobs),
            ..Options::default()
        };
        let (session, unit, kernel) = load(options, &many_functions(), "k");
        session
            .compiler()
            .shader(session.program(), &[unit], kernel, Precision::Double)
            .unwrap()
    });
    assert_eq!(one.disassemble().matches("OpFunctionEnd").count(), 42);
    assert_eq!(one.to_bytes(), four.to_bytes());
}

#[test]
fn the_rest_of_the_script_does_not_matter() {
    let script = format!("{DOUBLE}\nlet names = [\"a\"]\nprint(names.map(|_| k(1.0)))");
    let [alone, beside] = [DOUBLE, &script].map(|text| compile(text, "k", Precision::Double));
    assert_eq!(alone.unwrap().to_bytes(), beside.unwrap().to_bytes());
}
