//! File paths as text; the engine never touches a disk.

use std::borrow::Cow;

/// The path with forward slashes, and without `.` or avoidable `..` parts.
pub fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// The folder of a normalized path; empty at the top.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A normalized folder and each one above it, up to the empty one.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |own| (!own.is_empty()).then(|| self::folder(own)))
}

pub fn file_name(path: &str) -> &str {
    memchr::memrchr2(b'/', b'\\', path.as_bytes()).and_then(|last| path.get(last + 1..)).unwrap_or(path)
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> Cow<'_, str> {
    let written = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    if written.bytes().any(|byte| byte.is_ascii_uppercase()) {
        written.to_ascii_lowercase().into()
    } else {
        written.into()
    }
}

/// The normalized path of `relative`, seen from `folder`.
pub fn joined(folder: &str, relative: &str) -> String {
    if folder.is_empty() { normalize(relative) } else { normalize(&format!("{folder}/{relative}")) }
}

/// The way from `folder` to `path`. Both are normalized.
pub fn relative(folder: &str, path: &str) -> String {
    if folder.is_empty() {
        return path.into();
    }
    let shared = folder.split('/').zip(path.split('/')).take_while(|(left, right)| left == right).count();
    let up = folder.split('/').skip(shared).map(|_| "..");
    up.chain(path.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}

/// Whether a normalized path starts at the root or at a drive.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..])
}

#[test]
fn relative_undoes_joined() {
    for (folder, way) in [("", "a/b"), ("a", "b.yaml"), ("a/b", "../c/d"), ("a/b", "../../c"), ("/x/y", "z")] {
        assert_eq!(relative(folder, &joined(folder, way)), way);
    }
}
