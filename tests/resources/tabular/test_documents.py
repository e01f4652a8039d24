import pytest

from resources.tabular.documents import read_json, read_settings
from schemas.errors import InputError

TOML = '[gate]\nroe_min = 12.5\nname = "Café // #1"\n'
JSON = '[{"statement": "Café, ] // dear", "confidence": 0.8}]'
SAVED_AS = {
    "utf-8-sig": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "a code fence": lambda text: f"```text\n{text}\n```\n".encode(),
    "no-break spaces": lambda text: text.replace(" =", "\u00a0=").replace(": ", ":\u00a0").encode(),
    "a comment and a last comma": lambda text: (
        text.replace("[{", "// mine\n[{").replace("}]", "},]").encode()
    ),
    "curly quotes": lambda text: text.replace('= "', "= “").replace('1"', "1”").encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_settings_and_claims_read_the_same_however_they_were_saved(tmp_path, way):
    (tmp_path / "a").write_bytes(SAVED_AS[way](TOML))
    (tmp_path / "b").write_bytes(SAVED_AS[way](JSON))

    assert read_settings(tmp_path / "a") == {"gate": {"roe_min": 12.5, "name": "Café // #1"}}
    assert read_json(tmp_path / "b") == [{"statement": "Café, ] // dear", "confidence": 0.8}]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_settings, "[gate]\nroe_min = 12,5\n", "line 2.*at roe_min.*decimal point"),
        (read_settings, "a = " + "[" * 9000, "too deeply"),
        (read_json, '[\n{"a": }]', "line 2"),
        (read_json, " ", "is empty"),
        (read_json, "[" * 200_000, "too deeply"),
    ],
    ids=range(5),
)
def test_a_broken_document_names_the_place(tmp_path, read, text, message):
    (tmp_path / "a").write_text(text)

    with pytest.raises(InputError, match=message):
        read(tmp_path / "a")


def test_a_secret_pasted_into_the_settings_is_not_echoed(tmp_path):
    (tmp_path / "a").write_text("token = sk-ant-secret")

    with pytest.raises(InputError) as caught:
        read_settings(tmp_path / "a")
    assert "sk-ant" not in str(caught.value)
