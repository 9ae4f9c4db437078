//! Decodes x86-64, in Intel's notation: the destination comes first.

use iced_x86::{
    Decoder, DecoderOptions, Formatter, IntelFormatter, MemorySize, Mnemonic, NumberBase, OpKind,
};

use super::disassembly::{Content, Instruction, PLACE};

pub(super) fn decode(bytes: &[u8], at: usize) -> Option<Instruction> {
    let decoded = Decoder::with_ip(64, &bytes[at..], at as u64, DecoderOptions::NONE).decode();
    if decoded.is_invalid() {
        return None;
    }
    let (mnemonic, mut text) = (decoded.mnemonic(), format(&decoded));
    let mut reference = None;
    if decoded.is_ip_rel_memory_operand() {
        let content = match decoded.memory_size() {
            _ if mnemonic == Mnemonic::Lea => Content::JumpTable,
            MemorySize::Float64 => Content::Float,
            MemorySize::Int64 | MemorySize::UInt64 => Content::Int,
            MemorySize::Int32 | MemorySize::UInt32 | MemorySize::Float32 => Content::Bits(4),
            _ => Content::Bits(16),
        };
        reference = Some((decoded.ip_rel_memory_address() as usize, content));
        text.replace_range(text.find('[')? + 1..text.find(']')?, PLACE);
    } else if decoded.op0_kind() == OpKind::NearBranch64 && mnemonic != Mnemonic::Call {
        reference = Some((decoded.near_branch_target() as usize, Content::Code));
        text.replace_range(text.find(' ')? + 1.., PLACE);
    }
    Some(Instruction {
        len: decoded.len(),
        text,
        falls_through: !matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Ret | Mnemonic::Ud2),
        reference,
    })
}

fn format(instruction: &iced_x86::Instruction) -> String {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_space_after_operand_separator(true);
    options.set_show_branch_size(false);
    options.set_signed_immediate_operands(true);
    options.set_uppercase_hex(false);
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    // A number that fills a word is mostly an address, a header or the bits of a float.
    if instruction.op1_kind() != OpKind::Immediate64 {
        options.set_number_base(NumberBase::Decimal);
    }
    let mut text = String::new();
    formatter.format(instruction, &mut text);
    text
}
