"""--cases and --filter on input that is unusual or wrong."""

import pytest


@pytest.fixture
def names(contend):
    first, second, *_ = contend("list", "--filter=^host/").stdout.split()
    return [first, second]


def list_cases(contend, content):
    (contend.folder / "names").write_bytes(content)
    return contend("list", "--cases", "names")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_files_with_byte_order_marks_can_be_joined(contend, names, encoding):
    content = "".join(f"\ufeff{name}\r\n" for name in names).encode(encoding)
    assert list_cases(contend, content).stdout.split() == names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "shift_jis"])
def test_a_comment_may_be_in_any_encoding(contend, names, encoding):
    content = f"# 5 ° “slow”\n{names[0]}\n# ±\n{names[1]}".encode(encoding)
    assert list_cases(contend, content).stdout.split() == names


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("host/x\n".encode("utf-16-le"), "names: it holds zero bytes; save it as UTF-8"),
        ("host/x\n".encode("utf-16")[:-1], "names: offset 14: a character is invalid or cut short"),
        ("host/größe\n".encode("utf-16"), "no case named 'host/größe'"),
        ("host/größe\n".encode("latin-1"), "no case named 'host/gr\ufffd\ufffde'"),
        (b"", "names names no case"),
    ],
)
def test_a_bad_file_of_names_is_status_2_with_the_cause(contend, content, cause):
    done = list_cases(contend, content)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    "pattern",
    ["(" * 30_000 + ")" * 30_000, "[" * 30_000, "x" * 90_000, "(){30000}x!", "(x{999}){999}"],
    ids=["round", "square", "long", "repeated", "too many states"],
)
def test_a_huge_filter_is_status_2_with_a_short_message(contend, names, pattern):
    (contend.folder / "names").write_text("\n".join(names))
    done = contend("list", "--cases=names", f"--filter={pattern}")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("contend: --filter '")
    assert len(done.stderr) < 500
