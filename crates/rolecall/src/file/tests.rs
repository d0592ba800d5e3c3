use std::fs;
use std::io::{self, Write};

use super::*;

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let name = |entry: io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names = Vec::from_iter(entries.map(name));
    names.sort();
    names
}

#[test]
fn the_old_file_stays_until_the_new_one_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.bin");
    fs::write(&path, "old").unwrap();
    let failed = write_atomically(&path, |file| {
        file.write_all(b"half")?;
        assert_eq!(names(folder.path()), ["a.bin", "a.bin.partial"]);
        Err(io::Error::other("the disk is full"))
    });
    assert!(failed.unwrap_err().to_string().contains("a.bin: the disk"));
    assert_eq!(names(folder.path()), ["a.bin"]);
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn what_a_killed_run_left_is_taken_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.bin");
    fs::write(folder.path().join("a.bin.partial"), "a longer remnant").unwrap();
    write_atomically(&path, |file| file.write_all(b"new")).unwrap();
    assert_eq!(names(folder.path()), ["a.bin"]);
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn a_second_writer_is_refused_and_does_no_harm() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder/a.bin");
    let mut first = Draft::create(&path).unwrap();
    first.write_all(b"first").unwrap();
    let refusal = Draft::create(&path).unwrap_err().to_string();
    assert!(refusal.contains("another run"), "{refusal}");
    first.finish().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"first");
}

#[test]
fn an_unwritable_output_is_found_without_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("file"), "old").unwrap();
    for name in ["file", "new", "new/folder/file"] {
        check_writable(&at(name)).unwrap();
    }
    for name in [".", "new/", "file/below", &"long".repeat(63)] {
        assert!(check_writable(&at(name)).is_err(), "{name}");
    }
    assert_eq!(names(folder.path()), ["file"]);
    assert_eq!(fs::read(at("file")).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    symlink("real", &link).unwrap();
    write_atomically(&link, |file| file.write_all(b"one")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    write_atomically(&link, |file| file.write_all(b"two")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&real).unwrap(), b"two");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
