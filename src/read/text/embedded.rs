//! YAML, JSON and log sections inside other text. Their own readers get the tidied lines, and the places that they
//! report are moved back to the file's.

use super::{Line, is_prompt};
use crate::read::{Reading, collapsed, json, log_section, yaml};
use crate::source::window::Window;

/// Reads the block that starts on the first line, and gives its length in lines.
pub fn read(lines: &[Line], reading: &mut Reading) -> Option<usize> {
    let first = lines.first()?;
    let (content, indent) = (first.content(), first.indent());
    let extent = |belongs: &dyn Fn(&Line) -> bool| 1 + lines[1..].iter().take_while(|line| belongs(line)).count();
    let inside = |line: &Line| line.is_blank() || line.indent() > indent;
    let rebuild = |text: &str, reading: &mut Reading| collapsed::read(text, 0, reading);
    if content.starts_with(log_section::START) {
        let length = extent(&|line| !line.text.contains("==== END logs") && !line.text.starts_with(log_section::START));
        let closed = lines.get(length).is_some_and(|line| !line.text.starts_with(log_section::START));
        Some(run(&lines[..length + usize::from(closed)], indent, reading, &stream(log_section::read)))
    } else if collapsed::is_collapsed(content) {
        // Mail and chat wrap a long line again, at spaces.
        let goes_on = |line: &Line| !line.is_blank() && !is_prompt(line.content()) && first.text.len() <= 1000;
        Some(run(&lines[..extent(&goes_on)], 0, reading, &rebuild))
    } else if content.starts_with(['{', '[']) {
        let length = if content.ends_with(['{', '[']) { extent(&inside) } else { 1 };
        let closed = length > 1 && lines.get(length).is_some_and(|line| line.content().starts_with(['}', ']']));
        let block = &lines[..length + usize::from(closed)];
        let head: String =
            block.iter().take(40).flat_map(|line| [&line.text[..line.text.floor_char_boundary(4096)], "\n"]).collect();
        let holds_objects = json::starts(head.as_bytes()) && (head.contains("metadata") || head.contains("apiVersion"));
        holds_objects.then(|| run(block, indent, reading, &stream(json::read)))
    } else if yaml::may_start(content) {
        let is_yaml = |text: &str| {
            yaml::top_key(text.as_bytes()).is_some() || text.starts_with("- ") || matches!(text, "---" | "...")
        };
        let block = &lines[..extent(&|line| inside(line) || (line.indent() == indent && is_yaml(line.content())))];
        let flat = block.len() > 3 && block.iter().all(|line| line.is_blank() || line.indent() == indent);
        Some(if flat {
            run(block, indent, reading, &rebuild)
        } else {
            run(block, indent, reading, &stream(yaml::read))
        })
    } else {
        None
    }
}

fn stream(read: fn(&mut Window, &mut Reading)) -> impl Fn(&str, &mut Reading) {
    move |text, reading| {
        let mut bytes = text.as_bytes();
        let mut window = Window::new(&mut bytes, 0);
        read(&mut window, reading);
        let from = window.offset();
        if !window.fill(usize::MAX).trim_ascii().is_empty() {
            reading.unread(from..text.len() as u64);
            reading.guard(from..text.len() as u64, window.rest());
        }
    }
}

fn run(lines: &[Line], indent: usize, reading: &mut Reading, read: &dyn Fn(&str, &mut Reading)) -> usize {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for line in lines {
        starts.push(text.len() as u64);
        text.push_str(if line.is_blank() { "" } else { &line.text[indent.min(line.indent())..] });
        text.extend((!line.unfinished).then_some('\n'));
    }
    let place = |at: &mut u64| {
        let index = starts.partition_point(|start| start <= at).saturating_sub(1);
        let column = (*at - starts[index]).min(text.len() as u64) as usize;
        let column = if column == 0 { 0 } else { column + indent };
        *at = lines[index].range_of(column..column).start;
    };
    let file = &reading.file;
    let (records, logs, notes, unread, sensitive) =
        (file.records.len(), file.logs.len(), file.notes.len(), file.unread.len(), file.sensitive.len());
    let foreign = reading.foreign;
    reading.keep_managed_fields = true;
    read(&text, reading);
    if reading.foreign > foreign && reading.file.records.len() == records {
        reading.unread(0..text.len() as u64);
        reading.guard(0..text.len() as u64, text.as_bytes());
        reading.foreign = foreign;
    }
    let file = &mut reading.file;
    let origins = file.records[records..]
        .iter_mut()
        .map(|record| &mut record.origin)
        .chain(file.logs[logs..].iter_mut().map(|log| &mut log.origin));
    origins.flat_map(|origin| [&mut origin.start, &mut origin.end]).for_each(place);
    file.unread[unread..]
        .iter_mut()
        .chain(&mut file.sensitive[sensitive..])
        .flat_map(|range| [&mut range.start, &mut range.end])
        .for_each(place);
    file.notes.iter_mut().skip(notes).filter_map(|note| note.at.as_mut()).for_each(place);
    lines.len()
}
