BEGIN;
CREATE TABLE stores (store INTEGER PRIMARY KEY, folder TEXT UNIQUE, source TEXT, scanned INTEGER);
INSERT INTO stores VALUES (1, CAST('@HOME@/shop/.terraphim/learnings' AS BLOB), 'Project', 0);
INSERT INTO stores VALUES (2, CAST('@HOME@/.local/share/terraphim/learnings' AS BLOB), 'Global', 0);
CREATE TABLE files (
    row INTEGER PRIMARY KEY AUTOINCREMENT, store INTEGER, name TEXT, signature INTEGER,
    problem TEXT, UNIQUE (store, name));
INSERT INTO files VALUES (1, 2, CAST('learning-dfb35d9fe8bfe1f72fba780ff6f161bf-1775030400000.md' AS BLOB), 576555605882, NULL);
INSERT INTO files VALUES (2, 2, CAST('learning-2ca0d7431605275dfee418b8588938bc-1775116800000.md' AS BLOB), 220579188109, NULL);
INSERT INTO files VALUES (3, 2, CAST('learning-36231b3b4c8b261b4ba85120d056c8a6-1775203200000.md' AS BLOB), 591219114663, NULL);
INSERT INTO files VALUES (4, 2, CAST('learning-88400728eaa84ce9e5fa9440ce45a5ce-1775289600000.md' AS BLOB), 478590119432, NULL);
INSERT INTO files VALUES (5, 2, CAST('learning-575cfc82367c02a76973bff1ad79815a-1775376000000.md' AS BLOB), 869321569510, NULL);
INSERT INTO files VALUES (6, 2, CAST('learning-f31020cbc087157babb83d9956d3c474-1775462400000.md' AS BLOB), 479962485922, NULL);
INSERT INTO files VALUES (8, 1, CAST('learning-06d546e26b1ad386165ba782bb7f57ee-1798218401946.md' AS BLOB), 842008066983, NULL);
INSERT INTO files VALUES (9, 1, CAST('learning-2745805e465418f26eff0a105520a35b-1798218401993.md' AS BLOB), 948089537808, NULL);
INSERT INTO files VALUES (10, 2, CAST('learning-228d5ba0ba53fd722a753deb53386d49-1798218402047.md' AS BLOB), 543452097147, NULL);
INSERT INTO files VALUES (11, 1, CAST('correction-0c67daee43c18141244f27144ef6108a-1798218402089.md' AS BLOB), 652561046502, NULL);
INSERT INTO files VALUES (12, 2, CAST('decisions/rule-off-65650cd6880d73f375350ef4.json' AS BLOB), 977042552846, NULL);
INSERT INTO files VALUES (13, 2, CAST('decisions/rule-off-f6ef1cc6ddaac67a03655196.json' AS BLOB), 620678857972, NULL);
INSERT INTO files VALUES (14, 2, CAST('decisions/rule-failed-7cf92e49ae7d4907c42351a4.json' AS BLOB), 514014136047, NULL);
INSERT INTO files VALUES (15, 2, CAST('decisions/rule-failed-bf874b8b4572cddd44f3e2f6.json' AS BLOB), 25272102072, NULL);
INSERT INTO files VALUES (16, 2, CAST('decisions/rule-accepted-f2155094ffcd27ae7fc86fc7.json' AS BLOB), 502580383451, NULL);
INSERT INTO files VALUES (17, 2, CAST('decisions/advice-a8dcbfdf3fe97ddfef162f3e.json' AS BLOB), 396059428216, NULL);
INSERT INTO files VALUES (18, 1, CAST('decisions/advice-2dade7cedd5fc2789d46f78a.json' AS BLOB), 521178552876, NULL);
INSERT INTO files VALUES (19, 2, CAST('decisions/advice-893a510144bdc23ba1e1339c.json' AS BLOB), 877528811833, NULL);
INSERT INTO files VALUES (20, 1, CAST('decisions/advice-a37d14272559cc9d6ad06df2.json' AS BLOB), 918781916743, NULL);
INSERT INTO files VALUES (21, 2, CAST('decisions/advice-b1e36ed3a3f81a5d75d094f3.json' AS BLOB), 371422048786, NULL);
INSERT INTO files VALUES (22, 1, CAST('decisions/advice-22d25c3a6e562b7bc18d25e1.json' AS BLOB), 65608822982, NULL);
INSERT INTO files VALUES (23, 2, CAST('decisions/advice-proposed-5b404175e966035658be37ec.json' AS BLOB), 67950257164, NULL);
INSERT INTO files VALUES (24, 2, CAST('decisions/advice-proposed-e0ca11809f65288fc301d08f.json' AS BLOB), 541807589271, NULL);
INSERT INTO files VALUES (25, 2, CAST('decisions/advice-declined-33542919f742479078c5c0b1.json' AS BLOB), 1033187363038, NULL);
CREATE TABLE learnings (
    row INTEGER PRIMARY KEY, store INTEGER, captured_at REAL, exit_code INTEGER,
    correction_type TEXT, category TEXT, program TEXT, command_key INTEGER, project TEXT);
INSERT INTO learnings VALUES (1, 2, 1775030400.0, 128, 'learned', '', 'git', 5122680933818041125, '~/shop');
INSERT INTO learnings VALUES (2, 2, 1775116800.0, 128, 'learned', '', 'git', 5122680933818041125, '~/shop');
INSERT INTO learnings VALUES (3, 2, 1775203200.0, 127, 'learned', '', 'gti', 6598566797195019273, '~/shop');
INSERT INTO learnings VALUES (4, 2, 1775289600.0, 2, '', '', 'make', 7991242028401558390, '~/shop');
INSERT INTO learnings VALUES (5, 2, 1775376000.0, 100, '', '', 'cargo', 347269214497801901, '~/shop');
INSERT INTO learnings VALUES (6, 2, 1775462400.0, 1, '', '', 'shellcheck', 5008726870897264277, '~/shop');
INSERT INTO learnings VALUES (8, 1, 1.7982184019469349385e+09, 9, 'user-corrected', '', 'ship', 8384516488225818066, '~/shop');
INSERT INTO learnings VALUES (9, 1, 1798218401.99366, 1, 'user-corrected', '', 'mkdir', 2781463863189898026, '~/shop');
INSERT INTO learnings VALUES (10, 2, 1.79821840204710388182e+09, 1, 'user-corrected', '', 'rm', 1048267963025064720, '~/shop');
INSERT INTO learnings VALUES (11, 1, 1.79821840208943200113e+09, NULL, 'user-corrected', 'tool-preference', '', 2082665131466687443, '~/shop');
CREATE TABLE details (
    row INTEGER PRIMARY KEY, id TEXT COLLATE NOCASE, run_key TEXT, actor TEXT, author TEXT,
    session TEXT, transcript TEXT, working_dir TEXT, tags TEXT, command TEXT, correction TEXT,
    error_output TEXT);
INSERT INTO details VALUES (1, 'dfb35d9fe8bfe1f72fba780ff6f161bf-1775030400000', '28657f6a17df3874c967b71d67ed18fd', 'human', 'ua074ad57a3bf2914', 's1', '@HOME@/runs.jsonl', '@HOME@/shop', 'learning
exit-128', 'git push', 'git push --set-upstream origin cart', 'fatal: The current branch cart has no upstream branch.
To push it, use

  git push --set-upstream origin cart');
INSERT INTO details VALUES (2, '2ca0d7431605275dfee418b8588938bc-1775116800000', '7f7f6c484a586d475711e9ed623106d3', 'human', 'ua074ad57a3bf2914', 's2', '@HOME@/runs.jsonl', '@HOME@/shop', 'learning
exit-128', 'git push', 'git push --set-upstream origin login', 'fatal: The current branch login has no upstream branch.
To push it, use

  git push --set-upstream origin login');
INSERT INTO details VALUES (3, '36231b3b4c8b261b4ba85120d056c8a6-1775203200000', 'aa88b385a47a2f3b3b7925fd802e3035', 'human', 'ua074ad57a3bf2914', 's3', '@HOME@/runs.jsonl', '@HOME@/shop', 'learning
exit-127', 'gti status', 'git status', 'bash: gti: command not found');
INSERT INTO details VALUES (4, '88400728eaa84ce9e5fa9440ce45a5ce-1775289600000', 'f43506e8ea4f96ddd6bf59ac4bbb7d03', 'human', 'ua074ad57a3bf2914', 's4', '@HOME@/runs.jsonl', '@HOME@/shop', 'learning
exit-2', 'make lint', '', 'cart.go:31:9: Error return value of `rows.Close` is not checked (errcheck)
cart.go:7:2: string `paid` has 4 occurrences, make it a constant (goconst)');
INSERT INTO details VALUES (5, '575cfc82367c02a76973bff1ad79815a-1775376000000', '644754bbd3e4bed36427078830de26ea', 'human', 'ua074ad57a3bf2914', 's5', '@HOME@/runs.jsonl', '@HOME@/shop', 'learning
exit-100', 'cargo nextest run', '', 'error: test run failed');
INSERT INTO details VALUES (6, 'f31020cbc087157babb83d9956d3c474-1775462400000', '3e8db36031af81705b6439e62752d43b', 'human', 'ua074ad57a3bf2914', 's6', '@HOME@/runs.jsonl', '@HOME@/shop', 'learning
exit-1', 'shellcheck run.sh', '', '');
INSERT INTO details VALUES (8, '06d546e26b1ad386165ba782bb7f57ee-1798218401946', '3e41210ada91bc80c03c8c538b97f272', 'human', 'ua074ad57a3bf2914', '', '', '.', 'learning
exit-9', 'ship out apples', 'ship out apples --target apples', 'fatal: the parcel apples has no target');
INSERT INTO details VALUES (9, '2745805e465418f26eff0a105520a35b-1798218401993', '72e9ad1ead5dcd3ac7625ada53f01d5c', 'human', 'ua074ad57a3bf2914', '', '', '.', 'learning
exit-1', 'mkdir a/b', 'mkdir -p a/b', 'mkdir: cannot create directory ''a/b'': No such file');
INSERT INTO details VALUES (10, '228d5ba0ba53fd722a753deb53386d49-1798218402047', '0d045190f70f3a0ef9aa8cbbba727834', 'human', 'ua074ad57a3bf2914', '', '', '@HOME@/shop', 'learning
exit-1', 'rm build', 'rm -rf build', 'rm: cannot remove ''build'': Is a directory');
INSERT INTO details VALUES (11, '0c67daee43c18141244f27144ef6108a-1798218402089', '', 'human', 'ua074ad57a3bf2914', '', '', '.', 'correction
type:tool-preference', 'terraform', 'tofu', '');
CREATE TABLE decisions (
    row INTEGER PRIMARY KEY, store INTEGER, kind TEXT, subject TEXT, details TEXT);
INSERT INTO decisions VALUES (12, 2, 'rule-off', 'b5b52a350659', '{}');
INSERT INTO decisions VALUES (13, 2, 'rule-off', '0b8880a48e37', '{}');
INSERT INTO decisions VALUES (14, 2, 'rule-failed', '7f7d1e156418 first', '{}');
INSERT INTO decisions VALUES (15, 2, 'rule-failed', '7f7d1e156418 second', '{}');
INSERT INTO decisions VALUES (16, 2, 'rule-accepted', '3e8c9a4ce5d3', '{}');
INSERT INTO decisions VALUES (17, 2, 'advice', '5daaef93b4c3 ~/shop', '{"text": "Handle every error"}');
INSERT INTO decisions VALUES (18, 1, 'advice', '5daaef93b4c3', '{"text": "Handle every error"}');
INSERT INTO decisions VALUES (19, 2, 'advice', 'b23f0ceb661c ~/shop', '{"text": "Start the database first"}');
INSERT INTO decisions VALUES (20, 1, 'advice', 'b23f0ceb661c', '{"text": "Start the database first"}');
INSERT INTO decisions VALUES (21, 2, 'advice', 'c6a49864a1a2 ~/shop', '{"text": "Quote every variable"}');
INSERT INTO decisions VALUES (22, 1, 'advice', 'c6a49864a1a2', '{"text": "Quote every variable"}');
INSERT INTO decisions VALUES (23, 2, 'advice-proposed', 'd20c513943b0 ~/shop', '{"text": "Set push.autoSetupRemote", "by": "codex"}');
INSERT INTO decisions VALUES (24, 2, 'advice-proposed', '0a2ab56a7164 ~/shop', '{"text": "Switch it off", "by": "codex"}');
INSERT INTO decisions VALUES (25, 2, 'advice-declined', '0a2ab56a7164', '{"texts": ["Switch it off"]}');
CREATE TABLE rule_examples (
    row INTEGER PRIMARY KEY, rule TEXT, store INTEGER, project TEXT, captured_at REAL,
    line_key INTEGER, body TEXT);
INSERT INTO rule_examples VALUES (1, '3e8c9a4ce5d3', 2, '~/shop', 1775030400.0, 5122680933818041125, '{"program": "git", "needs": [{"kind": "word", "text": "git", "loose": true, "at": 0}, {"kind": "subcommand", "text": "push", "at": 1, "strict": true}], "edits": [{"how": "after", "need": 1, "words": ["--set-upstream", [{"origin": "error", "index": 0, "steps": []}], [{"origin": "error", "index": 1, "steps": []}]]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["fatal", "the", "current", "branch", "*", "has", "no", "upstream", "branch"]], "wording": "fatal: The current branch \u2026 has no upstream branch.", "about_other": false, "gist": [], "holes": [{"contexts": [{"left": ["--set-upstream", "push", "git", "\n"], "opening": "", "closing": "", "right": ["cart"]}], "name": "name", "is_path": false, "usual": "origin"}, {"contexts": [{"left": ["branch", "current", "the", "fatal"], "opening": "", "closing": "", "right": ["has", "no"]}, {"left": ["*", "--set-upstream", "push", "git"], "opening": "", "closing": "", "right": []}], "name": "branch", "is_path": false}], "echo": [], "takes_more": false, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [128], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rule_examples VALUES (2, '3e8c9a4ce5d3', 2, '~/shop', 1775116800.0, 5122680933818041125, '{"program": "git", "needs": [{"kind": "word", "text": "git", "loose": true, "at": 0}, {"kind": "subcommand", "text": "push", "at": 1, "strict": true}], "edits": [{"how": "after", "need": 1, "words": ["--set-upstream", [{"origin": "error", "index": 0, "steps": []}], [{"origin": "error", "index": 1, "steps": []}]]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["fatal", "the", "current", "branch", "*", "has", "no", "upstream", "branch"]], "wording": "fatal: The current branch \u2026 has no upstream branch.", "about_other": false, "gist": [], "holes": [{"contexts": [{"left": ["--set-upstream", "push", "git", "\n"], "opening": "", "closing": "", "right": ["login"]}], "name": "name", "is_path": false, "usual": "origin"}, {"contexts": [{"left": ["branch", "current", "the", "fatal"], "opening": "", "closing": "", "right": ["has", "no"]}, {"left": ["*", "--set-upstream", "push", "git"], "opening": "", "closing": "", "right": []}], "name": "branch", "is_path": false}], "echo": [], "takes_more": false, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [128], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rule_examples VALUES (3, '0b8880a48e37', 2, '~/shop', 1775203200.0, 6598566797195019273, '{"program": "gti", "needs": [{"kind": "word", "text": "gti"}], "edits": [{"how": "replace", "need": 0, "words": ["git"]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["sh", "*", "command", "not", "found"]], "wording": "gti: command not found", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": true, "typo": true, "self_evident": true, "examples": 1, "exit_codes": [127], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rule_examples VALUES (8, 'b733474f70e2', 1, '~/shop', 1.7982184019469349385e+09, 8384516488225818066, '{"program": "ship", "needs": [{"kind": "word", "text": "ship", "loose": true, "at": 0}, {"kind": "subcommand", "text": "out", "at": 1}, {"kind": "operand", "text": "", "named": true, "shape": "name", "at": 2, "place": 0}], "edits": [{"how": "end", "need": 0, "words": ["--target", [{"origin": "command", "index": 2, "steps": []}]]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["fatal", "the", "parcel", "*", "has", "no", "target"]], "wording": "fatal: the parcel \u2026 has no target", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": false, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [9], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rule_examples VALUES (9, '7f7d1e156418', 1, '~/shop', 1798218401.99366, 2781463863189898026, '{"program": "mkdir", "needs": [{"kind": "word", "text": "mkdir", "loose": true, "at": 0}], "edits": [{"how": "after", "need": 0, "words": ["-p"]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["*", "cannot", "create", "directory", "*", "no", "such", "file"]], "wording": "mkdir: cannot create directory \u2026 No such file", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": true, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [1], "pins": [], "seen": ["a/b"], "respellings": {}}');
INSERT INTO rule_examples VALUES (10, 'b5b52a350659', 2, '~/shop', 1.79821840204710388182e+09, 1048267963025064720, '{"program": "rm", "needs": [{"kind": "word", "text": "rm", "loose": true, "at": 0}], "edits": [{"how": "after", "need": 0, "words": ["-rf"]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["*", "cannot", "remove", "*", "is", "a", "directory"]], "wording": "rm: cannot remove \u2026 Is a directory", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": true, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [1], "pins": [], "seen": ["build"], "respellings": {}}');
CREATE TABLE rules (
    rule TEXT, store INTEGER, project TEXT, row INTEGER, taught_at REAL, line_key INTEGER,
    program TEXT, word TEXT, pin TEXT, first TEXT, second TEXT, blind INTEGER, examples INTEGER,
    body TEXT, PRIMARY KEY (rule, store, project));
INSERT INTO rules VALUES ('3e8c9a4ce5d3', 2, '~/shop', 2, 1775116800.0, 5122680933818041125, 'git', 'push', '', 'upstream', 'branch', 0, 2, '{"program": "git", "needs": [{"kind": "word", "text": "git", "loose": true, "at": 0}, {"kind": "subcommand", "text": "push", "at": 1, "strict": true}], "edits": [{"how": "after", "need": 1, "words": ["--set-upstream", [{"origin": "error", "index": 0, "steps": []}], [{"origin": "error", "index": 1, "steps": []}]]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["fatal", "the", "current", "branch", "*", "has", "no", "upstream", "branch"]], "wording": "fatal: The current branch \u2026 has no upstream branch.", "about_other": false, "gist": [], "holes": [{"contexts": [{"left": ["--set-upstream", "push", "git", "\n"], "opening": "", "closing": "", "right": ["login"]}, {"left": ["--set-upstream", "push", "git", "\n"], "opening": "", "closing": "", "right": ["cart"]}], "name": "name", "is_path": false, "usual": "origin"}, {"contexts": [{"left": ["branch", "current", "the", "fatal"], "opening": "", "closing": "", "right": ["has", "no"]}, {"left": ["*", "--set-upstream", "push", "git"], "opening": "", "closing": "", "right": []}], "name": "branch", "is_path": false}], "echo": [], "takes_more": false, "typo": false, "self_evident": false, "examples": 2, "exit_codes": [128], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rules VALUES ('0b8880a48e37', 2, '~/shop', 3, 1775203200.0, 6598566797195019273, 'gti', '', '', 'command', 'found', 1, 1, '{"program": "gti", "needs": [{"kind": "word", "text": "gti"}], "edits": [{"how": "replace", "need": 0, "words": ["git"]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["sh", "*", "command", "not", "found"]], "wording": "gti: command not found", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": true, "typo": true, "self_evident": true, "examples": 1, "exit_codes": [127], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rules VALUES ('b733474f70e2', 1, '~/shop', 8, 1.7982184019469349385e+09, 8384516488225818066, 'ship', 'out', '', 'parcel', 'target', 0, 1, '{"program": "ship", "needs": [{"kind": "word", "text": "ship", "loose": true, "at": 0}, {"kind": "subcommand", "text": "out", "at": 1}, {"kind": "operand", "text": "", "named": true, "shape": "name", "at": 2, "place": 0}], "edits": [{"how": "end", "need": 0, "words": ["--target", [{"origin": "command", "index": 2, "steps": []}]]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["fatal", "the", "parcel", "*", "has", "no", "target"]], "wording": "fatal: the parcel \u2026 has no target", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": false, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [9], "pins": [], "seen": [], "respellings": {}}');
INSERT INTO rules VALUES ('7f7d1e156418', 1, '~/shop', 9, 1798218401.99366, 2781463863189898026, 'mkdir', '', '', 'directory', 'file', 0, 1, '{"program": "mkdir", "needs": [{"kind": "word", "text": "mkdir", "loose": true, "at": 0}], "edits": [{"how": "after", "need": 0, "words": ["-p"]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["*", "cannot", "create", "directory", "*", "no", "such", "file"]], "wording": "mkdir: cannot create directory \u2026 No such file", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": true, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [1], "pins": [], "seen": ["a/b"], "respellings": {}}');
INSERT INTO rules VALUES ('b5b52a350659', 2, '~/shop', 10, 1.79821840204710388182e+09, 1048267963025064720, 'rm', '', '', 'directory', 'remove', 0, 1, '{"program": "rm", "needs": [{"kind": "word", "text": "rm", "loose": true, "at": 0}], "edits": [{"how": "after", "need": 0, "words": ["-rf"]}], "wrappers": [], "before": [], "after": [], "verbatim": [], "error": [["*", "cannot", "remove", "*", "is", "a", "directory"]], "wording": "rm: cannot remove \u2026 Is a directory", "about_other": false, "gist": [], "holes": [], "echo": [], "takes_more": true, "typo": false, "self_evident": false, "examples": 1, "exit_codes": [1], "pins": [], "seen": ["build"], "respellings": {}}');
CREATE TABLE rules_unsettled (
    rule TEXT, store INTEGER, project TEXT, UNIQUE (rule, store, project));
CREATE TABLE causes (
    row INTEGER, cause TEXT, store INTEGER, project TEXT, person TEXT, session TEXT,
    captured_at REAL, fixed INTEGER, kind TEXT, label TEXT, language TEXT, message TEXT,
    detail TEXT, shape TEXT, UNIQUE (row, cause));
INSERT INTO causes VALUES (1, 'd20c513943b0', 2, '~/shop', 'ua074ad57a3bf2914', 's1', 1775030400.0, 1, 'mistake', 'git push: The current branch … has no upstream branch', '', 'fatal: The current branch cart has no upstream branch.', 'no upstream branch', 'git push');
INSERT INTO causes VALUES (2, 'd20c513943b0', 2, '~/shop', 'ua074ad57a3bf2914', 's2', 1775116800.0, 1, 'mistake', 'git push: The current branch … has no upstream branch', '', 'fatal: The current branch login has no upstream branch.', 'no upstream branch', 'git push');
INSERT INTO causes VALUES (3, 'aedbeb90ae74', 2, '~/shop', 'ua074ad57a3bf2914', 's3', 1775203200.0, 1, 'mistake', 'gti: command not found', '', 'sh: gti: command not found', 'command not found', 'gti');
INSERT INTO causes VALUES (4, '5daaef93b4c3', 2, '~/shop', 'ua074ad57a3bf2914', 's4', 1775289600.0, 0, 'diagnostic', 'errcheck', 'Go', 'Error return value of `rows.Close` is not checked', '', 'make lint');
INSERT INTO causes VALUES (4, '0a2ab56a7164', 2, '~/shop', 'ua074ad57a3bf2914', 's4', 1775289600.0, 0, 'diagnostic', 'goconst', 'Go', 'string `paid` has 4 occurrences, make it a constant', '', 'make lint');
INSERT INTO causes VALUES (5, 'b23f0ceb661c', 2, '~/shop', 'ua074ad57a3bf2914', 's5', 1775376000.0, 0, 'mistake', 'cargo nextest: test … failed', '', 'error: test run failed', '', 'cargo nextest run');
INSERT INTO causes VALUES (6, 'c6a49864a1a2', 2, '~/shop', 'ua074ad57a3bf2914', 's6', 1775462400.0, 0, 'mistake', 'shellcheck (exit 1)', '', '', 'exit 1', 'shellcheck run.sh');
INSERT INTO causes VALUES (8, 'c040a41fe00c', 1, '~/shop', 'ua074ad57a3bf2914', 'ua074ad57a3bf2914 day 20812', 1.7982184019469349385e+09, 1, 'mistake', 'ship out: the parcel … has no target', '', 'fatal: the parcel apples has no target', '', 'ship out apples');
INSERT INTO causes VALUES (9, 'a7fc58420bd9', 1, '~/shop', 'ua074ad57a3bf2914', 'ua074ad57a3bf2914 day 20812', 1798218401.99366, 1, 'mistake', 'mkdir: cannot create directory … No such file', '', 'mkdir: cannot create directory ''a/b'': No such file', 'no such path', 'mkdir a/b');
INSERT INTO causes VALUES (10, '023b4eeb9c9a', 2, '~/shop', 'ua074ad57a3bf2914', 'ua074ad57a3bf2914 day 20812', 1.79821840204710388182e+09, 1, 'mistake', 'rm: cannot remove … Is a directory', '', 'rm: cannot remove ''build'': Is a directory', '', 'rm build');
CREATE TABLE digests (project TEXT, store INTEGER, folder TEXT, text TEXT, UNIQUE (project, store));
INSERT INTO digests VALUES ('~/shop', 1, CAST('@HOME@/shop' AS BLOB), NULL);
PRAGMA user_version = 1300365149;
COMMIT;
