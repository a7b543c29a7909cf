import pytest
import xlsxwriter

from spsa.core.errors import InputError
from spsa.tables.topic_lists import read_topics

EXPECTED = {"Price": ["cost", "hidden fee"], "Café": ["coffee"]}


@pytest.mark.parametrize(
    "text",
    [
        "Price: cost, hidden fee\nCafé: coffee",
        "# Our topics\r\n\r\nPrice = cost; hidden fee.\r\nCafé - coffee\r\n",
        "- **Price**: cost, hidden fee\n- **Café**: coffee",
        "1. Price: cost, hidden fee\n2. Café: coffee",
        "topics:\n  Price:\n    - cost\n    - hidden fee\n  Café: [coffee]",
        "## Price\n- cost\n- hidden fee\n\n## Café\n- coffee",
        "Price\n  cost\n  hidden fee\nCafé\n  coffee",
        "Price:\ncost\nhidden fee\n\nCafé:\ncoffee",
        '[topics]\nPrice = ["cost", "hidden fee"]\n"Café" = [\n  "coffee",\n]',
        'topic,words\nPrice,"cost, hidden fee"\nCafé,coffee',
        "topic,words\nPrice,cost,hidden fee\nCafé,coffee",
        "sep=;\nOur topics;\n\nThème;Mots-clés\nPrice;cost, hidden fee\nCafé;coffee\n;",
        'Name\tKeywords\tNotes\nPrice\t"cost\nhidden fee"\tnew\nCafé\tcoffee\t',
        "word,topic\ncost,Price\ncoffee,Café\nhidden fee,price",
        "topic,word\nPrice,cost\n,hidden fee\nCafé,coffee",
        "Price,cost,hidden fee\nCafé,coffee,",
        "Price,Café\ncost,coffee\nhidden fee,",
        "| Topic | Words |\n|---|---|\n| Price | cost, hidden fee |\n| Café | coffee |",
        '{"Price": ["cost", "hidden fee"], "Café": "coffee"}',
        '{"topics": [{"name": "Price", "words": ["cost", "hidden fee"]}, {"Café": ["coffee"]}]}',
        '{"topic": "Price", "words": "cost, hidden fee"}\n{"topic": "Café", "words": "coffee"}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_topics_are_read_as_people_type_and_save_them(tmp_path, text, encoding):
    path = tmp_path / "topics.txt"
    path.write_bytes(text.encode(encoding))
    assert read_topics(path) == EXPECTED


def test_a_workbook_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "topics.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Agreed in May")
        sheet = book.add_worksheet()
        rows = [["Topic", "Words"], ["Price", "cost, hidden fee"], ["Café", "coffee"]]
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, 1, row)
    assert read_topics(tmp_path / "topics.xlsx") == EXPECTED


def test_a_name_alone_is_its_own_word(tmp_path):
    (tmp_path / "topics.txt").write_text("Parking\nFront desk\n")
    assert read_topics(tmp_path / "topics.txt") == {
        "Parking": ["Parking"],
        "Front desk": ["Front desk"],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no topics"),
        (b"topic,words\n", "no topics"),
        (b"topic,words\n,cost\n", "has no topic's name"),
        (b'{"Price": ["cost",]}', "not valid JSON"),
        (b'{"Price": 3}', "must be text"),
        (b"%PDF-1.4", "a PDF"),
        (b"".join(b"t%d: word\n" % n for n in range(201)), "limit of 200"),
        (b"a: b\n" * 300_000, "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(tmp_path, content, message):
    (tmp_path / "topics.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_topics(tmp_path / "topics.txt")
