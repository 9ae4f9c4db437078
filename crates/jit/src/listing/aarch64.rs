//! Decodes AArch64, whose every instruction is four bytes.

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Opcode, Operand, SIMDSizeCode, SizeCode};

use super::disassembly::{Content, Instruction, PLACE};

const LEN: usize = 4;

pub(super) fn decode(bytes: &[u8], at: usize) -> Option<Instruction> {
    let mut reader = U8Reader::new(&bytes[at..]);
    let decoded = InstDecoder::default().decode(&mut reader).ok()?;
    let mut text = decoded.to_string();
    let mut reference = None;
    for operand in decoded.operands {
        // The distance of a call is filled in later.
        if let Operand::PCOffset(distance) = operand
            && decoded.opcode != Opcode::BL
        {
            let content = match (decoded.opcode, decoded.operands[0]) {
                (Opcode::ADR, _) => Content::JumpTable,
                (Opcode::LDR, Operand::Register(SizeCode::X, _)) => Content::Int,
                (Opcode::LDR, Operand::SIMDRegister(SIMDSizeCode::D, _)) => Content::Float,
                (Opcode::LDR, Operand::SIMDRegister(SIMDSizeCode::Q, _)) => Content::Bits(16),
                (Opcode::LDR, _) => Content::Bits(4),
                _ => Content::Code,
            };
            reference = Some((at.checked_add_signed(distance as isize)?, content));
            text = text.replace(&operand.to_string(), PLACE);
        }
    }
    let is_last = matches!(
        decoded.opcode,
        Opcode::B | Opcode::BR | Opcode::RET | Opcode::UDF
    );
    Some(Instruction {
        len: LEN,
        text,
        falls_through: !is_last,
        reference,
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::listing::disassembly::MachineCode;

    #[test]
    fn constants_tables_and_callees_are_told_from_instructions() {
        let words: [u32; 19] = [
            0x5c00_0220, // ldr d0, of the float at the end
            0xb400_01c0, // cbz x0, to the trap
            0x1000_0089, // adr x9, of the table
            0xb8a0_592a, // ldrsw x10, [x9, w0, uxtw #2]
            0x8b0a_0129, // add x9, x9, x10
            0xd61f_0120, // br x9
            8,
            32,
            0x5800_0041, // ldr x1, of the address that the next one jumps over
            0x1400_0003, // b
            0,
            0,
            0xd63f_0020, // blr x1
            0x9400_0000, // bl
            0xd65f_03c0, // ret
            0x0000_c11f, // udf
            0,
            0,
            0x3ff8_0000,
        ];
        let code = MachineCode {
            bytes: &words.map(u32::to_le_bytes).concat(),
            relocations: [(40, "<sin>".to_owned()), (52, "<f>".to_owned())].into(),
            addresses: Default::default(),
            locations: vec![(8..32, Default::default())],
        };
        let entries = code.entries(super::decode).into_iter();
        expect![[r#"
            00  ldr      d0, C2
            04  cbz      x0, L4
            08  adr      x9, T1
            0c  ldrsw    x10, [x9, w0, uxtw #2]
            10  add      x9, x9, x10
            14  br       x9
            T1: L1, L3
            L1:
            20  ldr      x1, C1
            24  b        L2
            C1: <sin>
            L2:
            30  blr      x1
            34  bl       <f>
            L3:
            38  ret
            L4:
            3c  udf      #0xc11f
            C2: 1.5
        "#]]
        .assert_eq(&String::from_iter(entries.map(|it| it.text + "\n")));
    }
}
