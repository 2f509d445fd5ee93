import re

from tests.plugins.packages import EXAMPLE, ROOT

PAGE = (ROOT / "docs/add-your-own.md").read_text(encoding="utf-8")
FILES = [path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml")]
TEXTS = {text for path in FILES if (text := path.read_text(encoding="utf-8"))}


def test_the_page_s_code_is_the_example_s():
    assert set(re.findall(r"```(?:python|toml)\n(.*?)```", PAGE, re.S)) == TEXTS


def test_each_file_of_the_example_has_under_40_lines():
    assert max(len(text.splitlines()) for text in TEXTS) < 40
