"""API keys, tokens and URLs are all read in one way."""

from functools import partial

import pytest

from tablewright.command_line.secret_files import SecretFileError, read_first_api_key, read_secret
from tablewright.referee.keys.keyring import Keyring, Status, format_keys, new_key
from tablewright.server.ports import StartError
from tablewright.server.secrets_at_start import read_api_keys
from tests.replay.command_line import assert_one_error, run
from tests.replay.signed_games import one_hand, save_log

KEY = "an-api-key#0123456789"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.fixture
def file(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "secret").write_bytes(text.encode(encoding))
        return tmp_path / "secret"

    return save


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("layout", ["{}", "# la clé\r\n\r\n  {}\t\r\n#old\r\n", "\r{}\r"])
def test_encoding_comments_and_space_make_no_difference(tmp_path, file, encoding, layout):
    path = file(layout.format(KEY), encoding)
    assert (read_secret(path), read_api_keys((), path)) == (KEY, {KEY: ""})
    log = save_log(tmp_path / "log", one_hand())
    assert (
        one_hand().id in run("games", "--log-url-file", file(layout.format(log), encoding)).stdout
    )


@pytest.mark.parametrize("quoted", [f'"{KEY}"', f"'{KEY}'", f"“{KEY}”"])
@pytest.mark.parametrize("read", [read_secret, read_first_api_key, partial(read_api_keys, ())])
def test_a_secret_in_quotes_is_refused_unshown(file, read, quoted):
    with pytest.raises(
        SecretFileError, match="secret, line 2 is in quotes\\. Remove them"
    ) as raised:
        read(file(f"# ours\n{quoted}\n"))
    assert KEY not in str(raised.value)


def test_a_key_in_quotes_is_refused_as_an_option_too():
    with pytest.raises(SecretFileError, match="--api-key is in quotes"):
        read_api_keys((f'"{KEY}"',), None)


def test_a_key_file_is_read_in_any_form_of_unicode_and_in_nothing_else(file):
    key = new_key(Status.ACTIVE)
    text = format_keys(Keyring([key])).replace("{\n", '{\n"by": "Zoë",', 1)
    for encoding in ENCODINGS:
        assert key.key_id in run("keys", "list", "--keys-file", file(text, encoding)).stdout
    result = run("keys", "list", "--keys-file", file(text, "cp1252"))
    assert "line 2 is not Unicode text. Save the file as UTF-8" in result.stderr


def test_a_client_sends_the_first_key_and_a_lone_word_is_no_comment_to_it(file):
    assert read_first_api_key(file(f"#old\n{KEY}\nfrom Ann\n")) == KEY
    assert read_first_api_key(file(f"#{KEY}\n")) == read_secret(file(f"#{KEY}\n")) == f"#{KEY}"


def test_a_server_never_takes_a_key_that_is_commented_out(file):
    with pytest.raises(SecretFileError, match="only comments"):
        read_api_keys((), file(f"#{KEY}\n"))


def test_a_bad_api_key_is_named_by_its_line(file):
    with pytest.raises(StartError, match="line 3: an API key needs") as raised:
        read_api_keys((), file(f"{KEY}\n\n{KEY} # Ann\n"))
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("gap", [" ", "   ", "\t", "\N{NO-BREAK SPACE}"])
def test_keys_may_share_a_name_and_a_client_sends_none(file, gap, encoding):
    lines = [f"{KEY}{gap}club", f"{KEY}-new{gap}club ", f"{KEY}-page", f"{KEY}{gap}club"]
    path = file("\r\n".join(lines), encoding)
    assert read_api_keys((), path) == {KEY: "club", f"{KEY}-new": "club", f"{KEY}-page": ""}
    assert read_first_api_key(path) == KEY


@pytest.mark.parametrize("key", [f"{KEY},club", f"{KEY}#club", f"{KEY};", f"club={KEY}"])
def test_a_line_with_no_space_is_all_key_and_may_be_repeated(file, key):
    assert read_api_keys((key,), file(f"{key}\n{key}\n")) == {key: ""}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"Bearer {KEY}", "no `Bearer`"),
        (f"authorization: Bearer {KEY}", "no `Bearer`"),
        (f"{KEY} #old", "A comment needs a line of its own"),
        (f"{KEY} club # old", "A comment needs a line of its own"),
        (f"{KEY} the club", "KEY NAME"),
        (f"{KEY}, club", "only a space between"),
        (f"club {KEY}", "KEY NAME"),
        ("club.example.org 0123456789abcdef", "the key comes first"),
        (f"TABLEWRIGHT_API_KEY= {KEY}", "the key comes first"),
        (f"{KEY} 0123456789abcdef", "at most 15"),
        (f'"{KEY} club"', "letters, digits"),
        (f"{KEY} (old)", "letters, digits"),
        (f"{KEY} clé", "ASCII"),
        (f"{KEY}-first shop", "also at .*line 1, and is not named alike"),
        (f"{KEY}-first", "also at .*line 1, and is not named alike"),
    ],
)
def test_a_line_that_is_not_clearly_a_key_and_its_name_is_refused_unshown(file, line, cause):
    with pytest.raises(StartError, match=f"line 2: .*{cause}") as raised:
        read_api_keys((), file(f"{KEY}-first club\n{line}\n"))
    assert "0123456789" not in str(raised.value)


def test_only_a_file_names_a_key():
    with pytest.raises(StartError, match="no space"):
        read_api_keys((f"{KEY} club",), None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("# hunter2 was old", "only comments"),
        ("postgresql://u:hunter2é@127.0.0.1/d", "line 1 is not Unicode text"),
        ("hunter2\0", "line 1 is not Unicode text"),
        ("hunter2\n# la clé", "line 2 is not Unicode text. Save the file as UTF-8"),
        ("'hunter2'", "line 1 is in quotes"),
        ("hunter2\n\nhunter2", "line 3 is a second value"),
    ],
)
def test_a_bad_url_file_is_one_line_without_its_content(tmp_path, file, text, cause):
    options = ["--data", tmp_path, "--log-url-file", file(text, "cp1252")]
    for command in ["audit", "games", "export", "replay"]:
        assert_one_error(run(command, *options), cause)
    for command in [
        ["serve"],
        ["backup", tmp_path / "copy"],
        ["move-log", "--to-url-file", options[-1]],
    ]:
        [line] = run(*command, *options).stderr.splitlines()
        assert cause in line
        assert "hunter2" not in line


@pytest.mark.parametrize(
    "arguments",
    [
        ["games", "--log-url-file", "postgresql://u:hunter2@127.0.0.1/d"],
        ["fetch", "0" * 32, "--token-file", "tw1.hunter2"],
    ],
)
def test_a_secret_given_for_a_files_name_is_not_shown(arguments):
    result = run(*arguments)
    assert (result.exit_code, "hunter2" in result.stderr) == (2, False)
