"""Tables that are easily misread: each gets the right answer, or a refusal that offers a choice."""

import json
import re
from urllib.parse import parse_qsl

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from binary_files import written
from daemon import npy
from graph_files import check_components, columns_body, post_parts, vertices_of


def lines(text):
    return text.replace(" / ", "\n") + "\n" if isinstance(text, str) else text


def clusters(reply):
    """As text, such as "1 2|3", in which text that looks like a number has quotes."""
    groups = {}
    for vertex, label in zip(vertices_of(reply), reply["labels"]):
        is_disguised = isinstance(vertex, str) and re.fullmatch(r"[\d.]+", vertex)
        groups.setdefault(label, []).append(repr(vertex) if is_disguised else str(vertex))
    return "|".join(" ".join(group) for group in groups.values())


def brief(value):
    return str(value)[:24]


@pytest.mark.parametrize("body, options, expected", [
    # Rows that start like comments.
    ("ticket,source,target / #101,1,2 / #102,2,3 / 103,7,8", {}, "1 2 3|7 8"),
    ("tag,source,target / # of parts,1,2 / %,2,3 / //x,7,8", {}, "1 2 3|7 8"),
    ("#101,1,2 / 103,7,8", {"columns": "1,2"}, "1 2|7 8"),
    ("#ml,#ai / #ai,#nlp", {}, "#ai #ml #nlp"),
    ("#ml #ai / #ai #nlp", {}, "#ai #ml #nlp"),
    ("#ml,ai / ai,nlp / #go,c", {}, "#go c|#ml ai nlp"),
    ("#source,target / #ml,#ai / go,c", {}, "#ai #ml|c go"),
    ("#made today / 1 2 / #2 3", {}, "1 2"),
    # Words for a missing id.
    ("source,target / 1,NA / 2,NA / 10,11", {}, "1|2|10 11"),
    ("#N/A,1 / #N/A,2 / 10,11 / 3,#REF! / 4,- / 5,\\N", {}, "1|2|3|4|5|10 11"),
    (written(np.savetxt, [[1, np.nan], [2, np.nan], [10, 11]]), {}, "1|2|10 11"),
    ('{"edges": [[1, NaN], [2, NaN], [10, 11]]}', {}, "1|2|10 11"),
    ('{"edges": [["a", NaN], ["b", NaN], ["c", "NA"]]}', {}, "NA c|a|b"),
    ('"source","target" / "a",NA / "b",NA / "c","NA"', {}, "NA c|a|b"),
    ("source,target / 1,NA / 2,NA", {"bipartite": True}, "[0,1]|[0,2]"),
    ("source,target / 1,NA / 2,NA", {"missing": "none"}, "'1' '2' NA"),
    ("source,target / a,? / b,unknown / c,?", {"missing": "?,unknown"}, "a|b|c"),
    ("source,target / 1,-1.0 / 2,-1 / 3,4", {"missing": -1}, "1|2|3 4"),
    (np.array([[1, 0], [2, 0], [3, 4]]), {"missing": 0, "input": "graph"}, "1|2|3 4"),
    (columns_body({"u": [1, 2, 3], "v": [0, 0, 4]}), {"missing": 0}, "1|2|3 4"),
    (columns_body({"u": ["a", "b"], "v": ["?", "?"]}), {"missing": "?"}, "a|b"),
    # The first row.
    ("person,email / ann,a@x / bo,a@x", {}, "a@x ann bo"),
    ("word1,word2 / cat,dog", {}, "cat dog"),
    ("0,1 / ann,a@x / bo,a@x", {}, "a@x ann bo"),
    ("0\t1 / ann\ta@x", {}, "a@x ann"),
    ("cat dog / eel hen", {}, "cat dog|eel hen"),
    ("crm-104,web-12 / crm-2,web-7", {}, "crm-104 web-12|crm-2 web-7"),
    ("cat,dog / " + "eel,hen / " * 50 + "hen,dog", {}, "cat dog eel hen"),
    ("source,target / -, / a,b", {}, "-|a b"),
    # Which columns are the ends.
    ("subject,predicate,object / a,pp,b / c,pp,d", {}, "a b|c d"),
    ("head,relation,tail / a,pp,b / c,pp,d", {}, "a b|c d"),
    ("evidence,gene1,gene2 / e,a,b", {}, "a b"),
    ("airline,origin,dest / AA,JFK,LAX", {}, "JFK LAX"),
    ("step,type,nameOrig,nameDest / 1,PAYMENT,C12,M19", {}, "C12 M19"),
    ("id,manager_id,name,salary / 1,,Ann,100 / 2,1,Bo,50", {}, "1 2"),
    ("user,friend,since / 1,2,2010", {}, "1 2"),
    ("id,user_id,friend_id / 9,1,2", {}, "1 2"),
    ("author,coauthor,papers / 1,2,3", {}, "1 2"),
    ("V1,V2 / ann,bo", {}, "ann bo"),
    ("citing,cited / p1,p2", {}, "p1 p2"),
    ("gene,partner,evidence / A1,B2,lab", {}, "A1 B2"),
    ("source,source_name,target / 1,ann,2", {}, "1 2"),
    ("user,item,rating,timestamp / 1,2,5,880", {}, "1 2"),
    ("6,2,4,1289241911 / 6,5,2,1289241941", {}, "2 5 6"),
    ("1,2,5 / 2,3,1 / 3,1,2", {}, "1 2 3"),
    ("a,b,knows / b,c,likes", {}, "a b c"),
    ("source,target,weight / a,b / b,c,1", {}, "a b c"),
    # Floats that show every digit, as MATLAB, C's %e and a spreadsheet write them.
    ("1.0000000e+00 1.2345678e+07 / -3.000000e+02 1.0000000e+00", {}, "-300 1 12345678"),
    ("1E+00,1.004E+03", {}, "1 1004"),
    # Blanks link no records.
    ('e,n / " ",1 / " ",2 / x,3 / x,4', {"link_by": "e"}, "0|1|2 3"),
    ("e,n /  ,1 /  ,2 / x,3 / x,4", {"link_by": "e", "ids": "string"}, "0|1|2 3"),
    ('{"e":" "} / {"e":" "} / {"e":"x"} / {"e":"x"}', {"link_by": "e"}, "0|1|2 3"),
    (columns_body({"e": ["  ", "  ", "x", "x"]}), {"link_by": "e"}, "0|1|2 3"),
    # One stray id.
    ("1,2.0 / 2,3.0 / x,4.0", {}, "'1' '2' '3'|'4' x"),
    ("source,target / 1.0,1.1 / 1.1,beta", {}, "'1.0' '1.1' beta"),
    ("source,target / 1.5e+17,a", {"ids": "string"}, "1.5e+17 a"),
    # Blanks are part of an id if it is said to be a string, unless they follow every delimiter.
    ("ann ,bo / ann,cy", {"ids": "string"}, "ann cy|ann  bo"),
    ("ann, bo / bo, cy", {"ids": "string"}, "ann bo cy"),
    ("ann ,bo / ann,cy", {}, "ann bo cy"),
    # One decimal mark for a column.
    ('1,2,"1,200" / 3,4,900 / 5,6,"1,200,000"', {"min_weight": 1200}, "1 2|3|4|5 6"),
    ('1,2,"1,200" / 3,4,0.5', {"min_weight": 1200}, "1 2|3|4"),
    ("1;2;0,5 / 2;3;1.500", {"min_weight": 1500}, "1|2 3"),
    ("1;2;1.500 / 3;4;1.200.000", {"min_weight": 1500}, "1 2|3 4"),
    ("1;2;1 250,5 / 3;4;1\u202f250", {"min_weight": 1250.5}, "1 2|3|4"),
    ("1;2;1,500 / 3;4;2", {"min_weight": 1.6}, "1|2|3 4"),
    ("1,2,1.500 / 3,4,2", {"min_weight": 1.6}, "1|2|3 4"),
    ("1,2,0.9 / 3,4,0.8", {"min_weight": 0.900000001, "dtype": "float32"}, "1 2|3|4"),
], ids=brief)
def test_the_file_says_what_it_means(skerry, body, options, expected):
    reply = skerry.label(lines(body), **options).json()
    assert clusters(reply) == expected and "warnings" not in reply


def test_a_record_whose_ends_are_null_is_no_edge(skerry):
    body = lines('{"u":1,"v":2,"w":1} / {"u":null,"v":null,"w":1} / {} / {"v":3}')
    assert clusters(skerry.label(body).json()) == "1 2|3"


@pytest.mark.parametrize("body, options, choices", [
    ("source,target / a,n/a / b,n/a", {}, {"missing=n/a": "a|b", "missing=none": "a b n/a"}),
    ('"source","target" / "a","NULL"', {}, {"missing=NULL": "a", "missing=none": "NULL a"}),
    ("fruit,colour / fig,red", {}, {"header=true": "fig red",
                                    "header=false": "colour fruit|fig red"}),
    ("lake,rake / cat,cot", {}, {"header=true": "cat cot", "header=false": "cat cot|lake rake"}),
    ("0,1 / 50,60", {}, {"header=true": "50 60", "header=false": "0 1|50 60"}),
    ("New York, / a,b / b,c", {}, {"header=true": "a b c", "header=false": "New York|a b c"}),
    ("#made,today / a,b / b,c", {}, {"header=true": "a b c", "header=false": "#made today|a b c"}),
    ("cat,dog / from,to / a,b", {}, {"header=true": "a b|from to",
                                     "header=false": "a b|cat dog|from to"}),
    ("4 3 / 1 2 / 1 2 / 3 2", {}, {"header=true": "1 2 3", "header=false": "1 2 3 4"}),
    ("a\tpp\tb / c\tpp\td", {}, {"columns=0,1": "a c pp", "columns=0,2": "a b|c d",
                                 "columns=1,2": "b d pp"}),
    ("id,user,item / 1,2,3", {}, {"columns=id,user": "1 2", "columns=id,item": "1 3",
                                  "columns=user,item": "2 3"}),
    ("source,target / 1,2 / #3,4", {}, {"ids=string": "#3 '4'|'1' '2'"}),
    ('{"source":1,"target":2} / {"src":3,"dst":4}', {}, {"columns=source,target": "1 2"}),
    ('{"u":1,"v":2} / ' * 50 + '{"id":3}', {}, {"columns=u,v": "1 2"}),
    ("u,v,w / 1,2,0,9 / 3,4,0,5", {}, {"columns=0,1": "1 2|3 4"}),
    ("source,from,to / web,a,b", {}, {"columns=source,from": "a web", "columns=source,to": "b web",
                                      "columns=from,to": "a b"}),
    ("0,7,8 / 1,8,9 / 2,7,9", {}, {"columns=0,1": "0 2 7|1 8", "columns=0,2": "0 8|1 2 9",
                                   "columns=1,2": "7 8 9"}),
    ("1 2 3 4 / 2 1 / 5 6 7", {}, {"columns=0,1": "1 2|5 6"}),
    ("source,target,weight / 1,2,0,9", {}, {"columns=0,1": "1 2"}),
    ("source_dataset_l,source_dataset_r,unique_id_l,unique_id_r / crm,shop,1,2 / crm,shop,2,3", {},
     {"source_columns=source_dataset_l,unique_id_l&target_columns=source_dataset_r,unique_id_r":
      '["crm",1] ["shop",2]|["crm",2] ["shop",3]', "columns=unique_id_l,unique_id_r": "1 2 3"}),
    ('1,2,"1,200" / 3,4,900', {"min_weight": 1000}, {"decimal=point": "1 2|3|4",
                                                     "decimal=comma": "1|2|3|4"}),
    ("a,b;c / a,b;d", {"header": False}, {"delimiter=semicolon": "a,b c d",
                                          "delimiter=comma": "a b;c b;d"}),
    ("source,target / 1,2.0 / 2,x", {}, {"ids=string": "'1' '2.0'|'2' x"}),
    ("Source,Target,Type / 1,2,Directed / 2,3,Undirected", {"connection": "weak"},
     {"directed=true": "1 2 3", "directed=false": "1 2 3"}),
], ids=brief)
def test_each_choice_of_a_refusal_decides(skerry, body, options, choices):
    refusal = json.loads(skerry.label(lines(body), **options).body)
    assert refusal["code"] == "ambiguous"
    offered = [text.rstrip(".,") for text in re.findall(r"\w+=\S+", refusal["detail"])]
    assert offered == list(choices)
    for choice, expected in choices.items():
        reply = skerry.label(lines(body), **options, **dict(parse_qsl(choice))).json()
        assert clusters(reply) == expected


MATRIX = written(scipy.io.mmwrite, scipy.sparse.coo_matrix(np.eye(9) * 1.5))
METIS = "6 7\n2 3\n1 3\n1 2 4\n3 5 6\n4 6\n4 5\n"


@pytest.mark.parametrize("body, status, words", [
    ("source,target\n1,7.205759406317978e+17\n", 422, "lost digits"),
    ("source,target\n1,1.23457E+11\n", 422, "lost digits"),
    ("source,target\n1,1.2345678e+08\n", 422, "lost digits"),
    ("source,target\n1,0.1234567E+08\n", 422, "lost digits"),
    ("source,target\n1,9007199254740992.0\n", 422, "lost digits"),
    ('{"edges": [[1, 7.2e+17]]}', 422, "lost digits"),
    ("source,target\nJosé,a\n".encode() + "José,b\n".encode("cp1252"), 400, "mixes encodings"),
    ('{"adjacency": [[0, 2, 0], [2, 0, 0], [0, 0, 0]]}', 400, "matrix"),
    ('{"adjacency": [[0, 0.5], [0.5, 0]]}', 400, "matrix"),
    ("3,1,4,1,5\n9,2,6,5,3\n", 400, "input=image"),
    ("person\nAnn Lee\nBo Roe\n", 400, "one column"),
    ("1 22 3", 400, "--data-binary"),
    ("ncols 2\nnrows 1\nxllcorner 0\n1 0\n", 415, "ESRI"),
    ("ObjectType = Image\nNDims = 3\n", 415, "MetaImage"),
    ("source,target,weight\n1,2,0.5\n3,4", 400, "ends early"),
    ('source,target\n"a","b"\n"c","d', 400, "cut short"),
    ("source,target\né,é".encode()[:-1], 400, "ends early"),
    (MATRIX[:MATRIX.rindex(b"8 8") + 2], 400, "ends early"),
    (METIS[:-8], 400, "METIS"),
    ('{"source": 1, "target": 2}\n{"source": 1, "tar', 400, "cut short"),
    ('[{"source": 1, "target": 2}, ', 400, "cut short"),
    ('[{"source": 1, "target": [2]}]', 422, '"target"'),
    ('// saved today\n[{"source":1,"target":2}]\n', 400, "JSON"),
    ('[{"source": 1}]', 400, "two keys"),
], ids=brief)
def test_what_cannot_be_read_rightly_is_refused(skerry, body, status, words):
    assert words in skerry.label(body).problem(status)


@pytest.mark.parametrize("data", [True, False])
def test_networkxs_grid(skerry, data):
    grid = nx.grid_2d_graph(2, 3)
    body = written(lambda out: nx.write_edgelist(grid, out, data=data))
    check_components(skerry.label(body).json(), nx.relabel_nodes(grid, str))


def test_a_symmetric_matrix_leads_both_ways(skerry):
    body = "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n"
    reply = skerry.label(body, directed=True, connection="strong").json()
    assert (reply["labels"], reply["num_edges"]) == ([0, 0, 1], 3) and "warnings" not in reply


def test_a_grid_has_one_decimal_mark(skerry):
    def labels(body, **options):
        return skerry.label(body, input="image", threshold=1000, **options).json()["labels"]

    assert labels("1,200\t0.5\n") == labels("1,200\t5\n", decimal="point") == [[1, 0]]
    assert "decimal=comma" in skerry.label("1,200\t5\n", input="image").problem(400)
    assert "between the pixels" in skerry.label("0110\n0100\n", input="image").problem(400)


def test_only_the_main_grid_can_have_lost_its_line_ends(skerry):
    assert "--data-binary" in skerry.label("1,00,1", input="image").problem(400)
    parts = {"file": npy(np.ones((1, 1, 2), bool)), "source": "0,0,1"}
    assert post_parts(skerry, "/bfs", parts).json()["distances"] == [[[1, 0]]]


@pytest.mark.parametrize("write", [
    json.dumps,
    lambda rows: json.dumps(rows, indent=1),
    lambda rows: "".join(json.dumps(row, ensure_ascii=False) + "\r\n" for row in rows),
    lambda rows: "".join(json.dumps(row, indent=1) + "\n" for row in rows),
], ids=["list", "indented", "lines", "jq"])
@pytest.mark.parametrize("count", [1, 5000])
def test_json_records_are_a_table(skerry, write, count):
    rows = [{"note": [{"a": "},{"}, {}], "score": n % 3 / 2, "source": f"é{n}",
             "target": str(n // 2)} for n in range(count)]
    rows[1::2] = [dict(reversed(row.items())) for row in rows[1::2]]
    graph = nx.Graph((row["source"], row["target"]) for row in rows if row["score"] >= 0.5)
    graph.add_nodes_from(row[end] for row in rows for end in ["source", "target"])
    check_components(skerry.label(write(rows), min_weight=0.5).json(), graph)


@pytest.mark.parametrize("listed, options", [
    ("email\na@x\nz@x\n", {}),
    ("z@x\na@x\n", {}),
    ("city,id\nOslo,z@x\n", {}),
    ("city,mail\nOslo,z@x\n", {"id_column": "mail"}),
    ('[{"city": "Oslo", "id": "z@x"}]', {}),
    ('{"id": "z@x"}\n{"id": "a@x"}\n', {}),
    (columns_body({"city": ["Oslo"], "id": ["z@x"]}), {}),
], ids=brief)
def test_a_table_of_vertices(skerry, listed, options):
    parts = {"file": "a@x,b@x\n", "vertices": listed}
    reply = post_parts(skerry, "/label", parts, **options).json()
    assert clusters(reply) == "a@x b@x|z@x"


def test_an_odd_first_line_of_a_list_is_refused(skerry):
    parts = {"file": "a@x,b@x\n", "vertices": "admin\nz@x\n"}
    assert "header=false" in post_parts(skerry, "/label", parts).problem(400)
    assert clusters(post_parts(skerry, "/label", parts, header=False).json()) == "a@x b@x|admin|z@x"
