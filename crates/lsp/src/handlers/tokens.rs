//! Semantic tokens, which are all the colouring that an editor needs.

use ide::{Kind, Style};
use lsp_types::{Position, SemanticToken, SemanticTokens, SemanticTokensParams};

use crate::server::{Result, Server};

pub(crate) const TYPES: [&str; 18] = [
    "namespace",
    "struct",
    "enum",
    "interface",
    "typeParameter",
    "enumMember",
    "property",
    "function",
    "method",
    "variable",
    "parameter",
    "keyword",
    "comment",
    "string",
    "number",
    "operator",
    "type",
    "label",
];

pub(crate) const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

pub(super) fn semantic_tokens(
    server: &mut Server,
    params: SemanticTokensParams,
) -> Result<SemanticTokens> {
    let doc = server.document(&params.text_document.uri)?;
    let mut data = Vec::new();
    let mut previous = Position::new(0, 0);
    for highlight in ide::highlights(doc.analysis.db(), doc.module) {
        let token_type = TYPES.iter().position(|&it| it == type_of(highlight.style));
        // Few editors take a token that spans lines.
        for part in doc.lines.split(highlight.range) {
            let start = doc.lines.position(part.start());
            let margin = if start.line == previous.line {
                previous.character
            } else {
                0
            };
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - margin,
                length: doc.lines.width(&doc.lines.text[part]),
                token_type: token_type.expect("every type is in the legend") as u32,
                token_modifiers_bitset: u32::from(highlight.is_definition)
                    | u32::from(highlight.is_from_library) << 1,
            });
            previous = start;
        }
    }
    Ok(SemanticTokens {
        result_id: None,
        data,
    })
}

fn type_of(style: Style) -> &'static str {
    match style {
        Style::Name(Kind::Module) => "namespace",
        Style::Name(Kind::Struct | Kind::Impl) => "struct",
        Style::Name(Kind::Alias) => "type",
        Style::Name(Kind::Label) => "label",
        Style::Name(Kind::Enum) => "enum",
        Style::Name(Kind::Trait) => "interface",
        Style::Name(Kind::TypeParam) => "typeParameter",
        Style::Name(Kind::Variant) => "enumMember",
        Style::Name(Kind::Field) => "property",
        Style::Name(Kind::Function | Kind::Test) => "function",
        Style::Name(Kind::Method) => "method",
        Style::Name(Kind::Variable | Kind::Constant) => "variable",
        Style::Name(Kind::Keyword) => "keyword",
        Style::Parameter => "parameter",
        Style::Comment => "comment",
        Style::String => "string",
        Style::Number => "number",
        Style::Operator => "operator",
    }
}
