import pytest

from resources.governance.secrets import read_secret
from schemas.errors import InputError

NAME = "UPSTOX_ANALYTICS_TOKEN"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_secret_file_reads_the_same_however_an_editor_saved_it(tmp_path, monkeypatch, encoding):
    (tmp_path / "token").write_bytes("abc.def\r\n".encode(encoding))
    monkeypatch.setenv(f"{NAME}_FILE", str(tmp_path / "token"))
    assert read_secret(NAME, "") == "abc.def"


@pytest.mark.parametrize(("variable", "value"), [(NAME, "hidden words"), (f"{NAME}_FILE", "hidden-token")])
def test_an_error_about_a_secret_does_not_show_it(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=variable) as raised:
        read_secret(NAME, "")
    assert "hidden" not in str(raised.value)
