"""Words that shape an error in other languages, in lower case. Literals only: hooks load this.

They are those of git's, bash's and the C library's own translations. Whole faults are in
`faults.py`.
"""

# Ahead of a colon, these open the line that reports the trouble.
ERROR_LABELS = (
    *("错误", "致命错误", "錯誤", "致命錯誤", "エラー", "오류"),
    *("fehler", "schwerwiegend", "erreur", "errore", "erro", "ошибка"),
)
# And these open advice or a warning.
ASIDES = (
    *("提示", "警告", "用法", "힌트", "사용법", "hinweis", "warnung", "verwendung", "astuce"),
    *("avertissement", "ayuda", "advertencia", "uso", "suggerimento", "подсказка", "использование"),
)
# After these an error gives a bare name, such as a branch's.
NAMED_THINGS = ("分支", "远程", "遠端", "ветка", "courante")
