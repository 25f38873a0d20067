//! Tells a program's source from its output. Source quotes the very messages and fields that we look for.

use crate::model::pattern::pattern;
use crate::read::text::Line;

/// Text is source code where one in so many of its lines is a statement, a declaration or a comment.
const LINES_PER_STATEMENT: usize = 6;
const FEWEST_STATEMENTS: usize = 2;

pub fn is_source_code(path: &str, lines: &[Line]) -> bool {
    if pattern!(r"\.(rs|go|py|[cm]?js|tsx?|java|kt|rb|c|cc|cpp|h|cs|php|sh|css|html|tf)$").is_match(path) {
        return true;
    }
    let statement = pattern!(
        r"^(//|/\*|#!/|#include|#\[|(pub |async |export |public |private |static )*(fn|func|def|class|struct|enum|impl) [(A-Za-z_]",
        r"|(import|package|use|mod) [\w\x22({]\S*( from .*|;)?$|from \S+ import |(let|const|var) [\w({\[].*=|return\b.*[;)]$)",
        r"|^\}\)[,;]?$|[\w!]\($|\|\| \{$|^r#?\x22|\w := |[)\]\x22];$|\) \{$|^(if|for|while|elif|with) .*\S:$|^(fi|done|esac)$"
    );
    let mut statements = 0;
    let mut filled = 0;
    let mut is_quoted_by_trace = false;
    for content in lines.iter().map(Line::content).filter(|content| !content.is_empty()) {
        filled += 1;
        statements += usize::from(!is_quoted_by_trace && statement.is_match(content));
        is_quoted_by_trace = content.starts_with("File \"");
    }
    statements >= FEWEST_STATEMENTS && statements * LINES_PER_STATEMENT >= filled
}
