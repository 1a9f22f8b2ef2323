import math

import pytest
from file_samples import walk, write

import gridpath as gp

SAME_GRID = {
    "plain": "1,2.5,0\n4,1250,1\n",
    "windows": "\ufeff1,2.5,0\r\n4,1250,1",
    "semicolons": "1;2,5;0\n4;1250;1\n",
    "tabs": "1\t2,5\t0\n4\t1250\t1\n",
    "spaces": " 1  2.5 0\n 4 1.25e3 1\n",
    "declared": "sep=;\n1;2,5;0\n4;1250;1\n",
    "quoted": '"1", "2,5", "0"\n"4", "1250", "1"\n',
    "title": "Cave, level 1; draft\n\n1,2.5,0\n4,1250,1\n",
    "title over decimal commas": "Cave, level 1\n1;2,5;0\n4;1250;1\n",
    "padded title and empty rows": "Höhle;;\n;;\n1;2,5;0\n;;\n4;1250;1\n;;\n;;\n",
    "margins": ",,,,\n,1,2.5,0,\n,4,1250,1, \n",
    "headings": "A,B,C\n1,2.5,0\n4,1250,1\n",
    "data frame": ",0,1,2\n0,1,2.5,0\n1,4,1250,1\n",
    "lettered columns": ",A,B,C\n1,1,2.5,0\n2,4,1250,1\n",
    "lettered rows": ",1,2,3\nA,1,2.5,0\nB,4,1250,1\n",
    "note": "1,2.5,0\n4,1250,1\n\nDrawn in 2024,,\n",
    "truth values": "TRUE,2.5,False\n4,1250,true\n",
    "thousands commas": '1,2.5,0\n4,"1,250",1\n',
    "thousands points": "1;2,5;0\n4;1.250,00;1\n",
    "thousands spaces": "1;2,5;0\n4;1\xa0250;1\n",
}


@pytest.mark.parametrize("text", SAME_GRID.values(), ids=SAME_GRID)
def test_a_grid_reads_the_same_however_it_is_saved(tmp_path, text):
    assert walk(gp.load(write(tmp_path, "a.csv", text))) == [[1, 2.5, 0], [4, 1250, 1]]


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("7", [[7]]),
        ("1\n2\n3\n", [[1], [2], [3]]),
        ("0,1,2\n1,1,inf\n2,1,1", [[0, 1, 2], [1, 1, math.inf], [2, 1, 1]]),
        ("Cave\n0,1,2,3\n1,1,1,1", [[0, 1, 2, 3], [1, 1, 1, 1]]),
        (",0,1,2,3\n0,0,1,2,3", [[0, 1, 2, 3]]),
        ("1,2,3,4\n0,1,2,3", [[1, 2, 3, 4], [0, 1, 2, 3]]),
        ("0,1,2,3,3", [[0, 1, 2, 3, 3]]),
        ("#1 cave\n# a,b\n1,1", [[1, 1]]),
        ("1.414,1", [[1.414, 1]]),
        ("1,414;0,5", [[1.414, 0.5]]),
        ("0,125;1234,567", [[0.125, 1234.567]]),
    ],
)
def test_plain_numbers_are_taken_as_they_stand(tmp_path, text, grid):
    assert walk(gp.load(write(tmp_path, "a.csv", text))) == grid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1;1,250", "line 1, column 2: '1,250' may have decimals or thousands"),
        ("1;1.250", "line 1, column 2: '1.250' may have decimals or thousands"),
        ("x,1,1\n1,1,1", "line 1, column 1: 'x' is not a cost"),
        ("x,x,x\n1,1,1", "line 1, column 1: 'x' is not a cost"),
        ("1,1,1\na,b,c", "line 2, column 1: 'a' is not a cost"),
        ("title\n\n,1,1\n,1,-2", "line 4, column 3: '-2' is not a cost"),
        ("1,nan", "column 2: 'nan' is not a cost"),
        ("1,1_0", "column 2: '1_0' is not a cost"),
        ("1,,1", "column 2: an empty cell"),
        ("1,1,1\n1,1", "line 2.* fills columns 1 to 2"),
        (",1,1\n1,1,1", "line 2.* fills columns 1 to 3"),
        ("1,1\nLevel 2\n1,1", "line 2, which begins with 'Level 2'"),
        ("row,A,B\n1,1,1\n2,1,1\n3,1,1", "line 1, column 1: .*counts the rows"),
        (",1,2\n1,1,1\n1,1,1", "line 1, column 1 is empty"),
        (",A,B\n10,1,1\n20,1,1", "line 1, column 1 is empty"),
        ('1,"1\n2"', "line 1, column 2"),
        ("0,1,2,3\n1,1,1,1", "line 1 counts .*delete the row or, if it is data, put a title above it"),
        ("sep=;\n\n;0; 1;2;3;4\n;1;1;1;1;1", "line 3 counts"),
        ("#N/A,#DIV/0!\n1,1", "line 1, column 1: '#N/A' is an error value.*delete the row"),
        ("Cave\n#WERT!;#NV\n1;1", "line 2, column 1: '#WERT!' is an error value"),
        ("oops,Err:502\n1,1", "line 1, column 2: 'Err:502' is an error value"),
        ("#NAME?\n1", "is an error value"),
        ("1,1\n#REF!", "line 2, which begins with '#REF!'"),
        ("A,B\n", "no line holds"),
        pytest.param('1,"' + "1,1\n" * 40_000, "line 1: .*quotation mark", id="open quote"),
    ],
)
def test_a_broken_or_ambiguous_grid_says_where(tmp_path, text, message):
    with pytest.raises(gp.FileFormatError, match=f"a.csv: .*{message}"):
        gp.load(write(tmp_path, "a.csv", text))


def test_with_a_legend_cells_are_its_keys(tmp_path):
    legend = {"wall": "#", "x": 5, -1: 2, "7": 3}
    assert walk(gp.load(write(tmp_path, "a.tsv", "Cave\nwall\tx \n-1\t7.0\n"), legend)) == [[0, 5], [2, 3]]
    with pytest.raises(gp.FileFormatError, match="line 2, column 2: '1' is not in the legend"):
        gp.load(write(tmp_path, "a.csv", "x,x\nx,1"), legend)


def test_words_match_in_any_letter_case_and_characters_in_their_own(tmp_path):
    path = write(tmp_path, "a.csv", "Wall,GRASS,x\ngrass,STRASSE,X\n")
    assert walk(gp.load(path, {"grass": 1, "wall": 0, "Straße": 2, "x": 3, "X": 4})) == [[0, 1, 3], [1, 2, 4]]
    with pytest.raises(gp.FileFormatError, match="'X' is not in the legend"):
        gp.load(path, {"grass": 1, "wall": 0, "Straße": 2, "x": 3})


def test_keys_that_differ_only_in_case_need_the_exact_spelling(tmp_path):
    legend = {"Mud": 2, "mud": 3}
    assert walk(gp.load(write(tmp_path, "a.csv", "mud,Mud"), legend)) == [[3, 2]]
    with pytest.raises(gp.FileFormatError, match="'MUD' could be the legend's 'Mud' or 'mud'"):
        gp.load(write(tmp_path, "a.csv", "mud,MUD"), legend)


def test_a_first_row_of_unknown_words_is_not_taken_for_headings(tmp_path):
    for headings in ("A,B", "col1,col2", "The cave"):
        assert walk(gp.load(write(tmp_path, "a.csv", f"{headings}\nmud,mud"), {"mud": 2})) == [[2, 2]]
    with pytest.raises(gp.FileFormatError, match="line 1, which begins with 'lava', is as wide as the map"):
        gp.load(write(tmp_path, "a.csv", "lava,water\nmud,mud"), {"mud": 2})
