"""An export replaces and deletes only its own files."""

import errno
import json

import pytest

from course_utils.atomic_write import write_file_atomically
from regression_course.publish import output_directory
from regression_course.publish.output_directory import OutputDirectory, compute_digest
from tests.regression_course.publish.sample_lessons import read_directory

# Release 0.1.0 wrote this for {"index.html": b"1", "assets/old.js": b"a\nb\n"}.
VERSION_1_MANIFEST = b'{\n"assets/old.js": ["911169ddaaf1"],\n"index.html": ["6b86b273ff34"]\n}\n'
VERSION_1_FILES = {"index.html": b"1", "assets/old.js": b"a\nb\n"}


def export_files(directory, files):
    OutputDirectory(directory, "site").write_files(files)


def read_exported_files(directory):
    return {
        name: data for name, data in read_directory(directory).items() if name != ".site-files.json"
    }


def test_second_export_replaces_the_first_and_keeps_other_files(tmp_path):
    export_files(tmp_path, dict.fromkeys(["page", "old/image", "shared/image", "edited"], b"1"))
    (tmp_path / "shared/mine").write_bytes(b"mine")
    (tmp_path / "edited").write_bytes(b"my notes")
    export_files(tmp_path, {"page": b"2"})
    expected = {"page": b"2", "shared/mine": b"mine", "edited": b"my notes"}
    assert read_exported_files(tmp_path) == expected
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize(
    "name, reason", [("page", "has been edited"), ("other", "is not from this command")]
)
def test_unowned_file_is_not_overwritten(tmp_path, name, reason):
    export_files(tmp_path, {"first": b"1", "page": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    original_files = read_directory(tmp_path)
    with pytest.raises(ValueError, match=f"{name} {reason}"):
        export_files(tmp_path, {"first": b"2", "page": b"2", "other": b"2"})
    assert read_directory(tmp_path) == original_files


def test_output_directory_that_is_a_file_is_rejected(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(ValueError, match="out is a file"):
        export_files(tmp_path / "out", {"page": b"1"})


@pytest.mark.parametrize("command", ["site", "figures"])
def test_manifest_from_release_0_1_0_is_read(tmp_path, command):
    for name, content in (VERSION_1_FILES | {f".{command}-files.json": VERSION_1_MANIFEST}).items():
        write_file_atomically(tmp_path / name, content)
    OutputDirectory(tmp_path, command).write_files({"index.html": b"2"})
    assert (tmp_path / "index.html").read_bytes() == b"2"
    assert not (tmp_path / "assets").exists()


def test_manifest_is_written_in_the_format_of_release_0_1_0(tmp_path):
    export_files(tmp_path, VERSION_1_FILES)
    assert (tmp_path / ".site-files.json").read_bytes() == VERSION_1_MANIFEST


@pytest.mark.parametrize("manifest", ["{", "[1]", '{"page": 1}'])
def test_invalid_manifest_is_rejected(tmp_path, manifest):
    (tmp_path / ".site-files.json").write_text(manifest)
    with pytest.raises(ValueError, match="site-files.json is not a JSON object of lists"):
        export_files(tmp_path, {"page": b"1"})


def test_manifest_entry_outside_the_directory_is_ignored(tmp_path):
    thesis, directory = tmp_path / "thesis", tmp_path / "out"
    thesis.write_bytes(b"mine")
    directory.mkdir()
    manifest = dict.fromkeys(["../thesis", str(thesis)], [compute_digest(b"mine")])
    (directory / ".site-files.json").write_text(json.dumps(manifest))
    export_files(directory, {"page": b"1"})
    assert thesis.read_bytes() == b"mine"


@pytest.mark.parametrize(
    "link_name, target_name",
    [("page", "page"), ("page", "missing"), ("assets", "."), (".site-files.json", "missing")],
    ids=["file", "dangling", "directory", "manifest"],
)
def test_symbolic_link_is_not_followed(tmp_path, link_name, target_name):
    directory, outside = tmp_path / "out", tmp_path / "outside"
    export_files(directory, {"page": b"1"})
    write_file_atomically(outside / "page", b"1")  # its digest is in the manifest
    (directory / link_name).unlink(missing_ok=True)
    (directory / link_name).symlink_to(outside / target_name)
    with pytest.raises(ValueError, match="through a symbolic link"):
        export_files(directory, {"page": b"2", "assets/image": b"2"})
    assert read_directory(outside) == {"page": b"1"}


def test_output_directory_may_itself_be_a_symbolic_link(tmp_path):
    (tmp_path / "target").mkdir()
    (tmp_path / "link").symlink_to("target")
    export_files(tmp_path / "link", {"page": b"1"})
    assert read_exported_files(tmp_path / "target") == {"page": b"1"}


def test_line_ending_conversion_is_not_an_edit(tmp_path):
    export_files(tmp_path, {"page": b"a\nb\n"})
    (tmp_path / "page").write_bytes(b"a\r\nb\r\n")
    export_files(tmp_path, {"page": b"c\n"})
    assert read_exported_files(tmp_path) == {"page": b"c\n"}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
def test_failed_export_is_rolled_back(tmp_path, monkeypatch, error):
    export_files(tmp_path, {"first": b"1", "last": b"1", "stale": b"1"})
    original_files = read_directory(tmp_path)

    def fail_on_last_file(path, content):
        if path.name == "last":
            raise error
        write_file_atomically(path, content)

    monkeypatch.setattr(output_directory, "write_file_atomically", fail_on_last_file)
    with pytest.raises(type(error)):
        export_files(tmp_path, {"first": b"2", "new/image": b"2", "last": b"2"})
    assert read_directory(tmp_path) == original_files
    assert not (tmp_path / "new").exists()


def test_export_that_could_not_roll_back_can_be_run_again(tmp_path, monkeypatch):
    export_files(tmp_path, {"first": b"1", "second": b"1"})

    def fail_after_first_file(path, content):
        if (tmp_path / "first").read_bytes() == b"2":
            raise KeyboardInterrupt
        write_file_atomically(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(output_directory, "write_file_atomically", fail_after_first_file)
        export_files(tmp_path, {"first": b"2", "second": b"2"})
    assert read_exported_files(tmp_path) == {"first": b"2", "second": b"1"}
    export_files(tmp_path, {"first": b"3", "second": b"3"})
    assert read_exported_files(tmp_path) == {"first": b"3", "second": b"3"}
