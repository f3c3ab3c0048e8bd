import csv
import io

import pytest
from click.testing import CliRunner

from vrtools.cli import main

TO_UTM = "coords", "--from", "global", "--to", "utm"
SWAP = "coords", "--from", "local", "--to", "graphic"
TOWER = "630084.301 4833438.586 17N\n"
PLACES = "name,longitude,latitude,code\nTower,-79.387139,43.642567,007\nUshuaia,-68.3,-54.8,1e3\n"
ON_GRID = (
    "name,easting,northing,zone,code\n"
    "Tower,630084.301,4833438.586,17N,007\nUshuaia,545000.053,3927239.381,19S,1e3\n"
)


@pytest.mark.parametrize(
    "words",
    [
        ["-79.387139", "43.642567"],
        ["-79.387139,43.642567"],
        ["-79.387139,", "43.642567"],
        ["-79.387139 43.642567"],
        ["--", "-7.9387139e1", "+43.642567"],
        ["79.387139W", "43.642567n"],
        ["79°23'13.7004\"W", "43°38'33.2412\"N"],
    ],
)
def test_a_point_as_people_type_it(run, words):
    assert run(*TO_UTM, *words).stdout == TOWER


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--from UTM --to global 500000 10000000 31S", "3.000000000 0.000000000"),
        ("--from utm --to global --zone 31n 500000,0,-5", "3.000000000 0.000000000 -5.000"),
        ("--from utm --to utm --zone 31S 31N 500000 -10", "500000.000 9999990.000 31S"),
        ("--from global --to local --origin -10,0,5 -10.001 0 7", "-111.319 0.000 2.000"),
        ("--from local --to world -1 -2 -.5", "-1000.000 -500.000 -2000.000"),
        ("--from local --to world --unit km 1 2 3", "0.001000 0.003000 0.002000"),
        ("--from body --to local --attitude -90,0,0 --position -5,0,0 0 2 0", "-3.000 0.000 0.000"),
        ("--from global --to world --world here.wld 20.001 0", "111319.491 0.000 0.000"),
    ],
)
def test_points(run, write, words, expected):
    write("here.wld", "geoorigin 20,0")
    assert run("coords", *words.split()).stdout == expected + "\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--from global --to local 1 2", 2, "needs --origin"),
        ("--from body --to local 1 2 3", 2, "need --attitude"),
        ("--from utm --to global 500000 0", 2, "needs one zone"),
        ("--from global --to utm 1,5 2,5", 2, "the decimal mark is a point"),
        ("--from global --to utm 43N 79W", 2, "'43N' is not a longitude"),
        ("--from global --to utm --zon 3N 1 2", 2, "No such option"),
        ("--from global --to utm -33.9 151.2", 1, "longitude comes first"),
        ("--from global --to utm gone.csv", 1, "gone.csv: No such file"),
        ("--from global --to world --world harbour 1 2", 1, "no geoorigin"),
        ("--from utm --to global 500000 4000000 33S", 0, "S is taken as south"),
        ("--from global --to local --origin 4,52 52 4", 0, "km from the origin"),
    ],
)
def test_mistakes_and_doubts(run, words, status, message):
    assert message in run("coords", *words.split(), status=status).stderr


@pytest.mark.parametrize(
    "text",
    [
        PLACES,
        "\ufeff" + PLACES.replace("\n", "\r\n"),
        PLACES.replace("\n", "\r"),
        PLACES.replace(",", "\t"),
        f"```csv\n{PLACES}```\n",
        PLACES.replace("code\n", "code\n,degrees_east,[deg],\n"),
        PLACES.replace("-68.3", "\uff0d\uff16\uff18\uff0e\uff13"),
        PLACES.replace(",", ", "),
        PLACES.replace(",", " "),
        "sep=;\n" + PLACES.replace(",", ";").replace(".", ","),
        "# longitude, latitude, in degrees\nSurvey of 1994,,,\n,,,\n" + PLACES + ",,,\n\n",
        "".join(f",{line},,\n" for line in PLACES.splitlines()),
        PLACES.replace("longitude,latitude", '"Lon (deg)",LAT_deg'),
        PLACES.replace("-68.3,-54.8", "68°18\u2032W,\u221254.8"),
        "name,lat,lng,code\nTower,43.642567,-79.387139,007\nUshuaia,-54.8,-68.3,1e3",
    ],
)
def test_a_table_as_spreadsheets_save_it(run, write, text):
    assert run(*TO_UTM, write("a.csv", text)).stdout == ON_GRID


def test_a_table_goes_there_and_back_through_a_pipe():
    back = CliRunner().invoke(main, ["coords", "--from", "utm", "--to", "global", "-"], ON_GRID).stdout
    assert CliRunner().invoke(main, [*TO_UTM, "-"], back).stdout == ON_GRID


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1 2 3\n4 5 6", "", "2.000,1.000,3.000\n5.000,4.000,6.000"),
        ("x;y\n1.234,5;2 000\n1.234;7", "", "x,y\n2000.000,1234.500\n7.000,1234.000"),
        ('x,y\n"1,234.5",1\n"1,234",2', "", "x,y\n1.000,1234.500\n2.000,1234.000"),
        ("x;y\n1,234;5", "--decimal comma", "x,y\n5.000,1.234"),
        ("x,y,z,n\n1,2,,a\n,,,b", "", "x,y,z,n\n2.000,1.000,,a\n,,,b"),
        ("a,b,x\n1,2,k", "--columns b,A", "graphic_x,graphic_y,x\n1.000,2.000,k"),
        ("n,a,b\nk,1,2", "--columns 2,3", "n,x,y\nk,2.000,1.000"),
        ("k,1,2", "--columns 2,3", "k,2.000,1.000"),
        ("n,x,y\na,1,2\nb,3,4\nTotal,4,6", "", "n,x,y\na,2.000,1.000\nb,4.000,3.000\nTotal,,"),
        ("x,y,z,n\n1,2,NaN,a\nNA,NA,NA,NA", "", "x,y,z,n\n2.000,1.000,,a\n,,,NA"),
        ("x,y", "", "x,y"),
    ],
)
def test_columns_and_numbers(run, write, text, options, expected):
    assert run(*SWAP, write("a.csv", text), *options.split()).stdout == expected + "\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1;2\n1,234;5", "a.csv:3: column 'x': '1,234' may be thousands or a fraction"),
        ('n,x,y\n"two\nlines",1,2\nb,n/a,2', "a.csv:4: column 'x': 'n/a' is not a number"),
        ("x,y\n1,2\n3,", "a.csv:3: column 'y': it is empty"),
        ("x,y\n1,2\n3,1e300", "a.csv:3: a coordinate must be a number up to"),
        ("x,y\n1,5,2,5", "a.csv:2: this row has 4 cells where line 1 has 2"),
        ('x,y,n\n1,2,"open\n3,4,b', "a.csv:2: cannot read this row"),
        ("x,y,X\n1,2,3", "'x' and 'X' may be the same coordinate"),
        ("x,y,elev_ft\n1,2,3", "'elev_ft' must be in metres, or degrees; to copy it"),
        ("x,y,z (ft)\n1,2,3", "'z (ft)' must be in metres"),
        ("x,y,z\nm,m,ft\n1,2,3", "a.csv:2: the points must be in metres, or degrees, not 'ft'"),
        ("a,b\n1,2", "cannot find a table with the columns 'x' and 'y'"),
        ("7,1,2,3", "with --columns"),
    ],
)
def test_a_bad_table_names_its_line_and_loses_nothing(run, write, tmp_path, text, message):
    write("out.csv", "old")
    assert message in run(*SWAP, write("a.csv", text), "-o", "out.csv", status=1).stderr
    assert (tmp_path / "out.csv").read_text() == "old"


def test_other_columns_stay_text(run, write, tmp_path):
    cells = ["=1+1", "@a", "-5.5", "a\xa0b", 'say "x", twice', "two\r\nlines", "lone\rreturn", "caf\udce9"]
    text = io.StringIO()
    csv.writer(text).writerows([["\ufeffx", "y", "note"], *([1, 2, cell] for cell in cells)])
    write("a.csv", text.getvalue().encode(errors="surrogateescape"))
    assert "put ' before 2 cells" in run(*SWAP, "a.csv", "-o", "b.csv").stderr
    written = (tmp_path / "b.csv").read_bytes().decode(errors="surrogateescape")
    assert written.startswith("\ufeffx,y,note\n")
    assert [row[2] for row in csv.reader(io.StringIO(written, newline=""))][1:] == [
        "'=1+1",
        "'@a",
        *cells[2:],
    ]
    assert "would replace an input" in run(*SWAP, "a.csv", "-o", "a.csv", status=1).stderr
