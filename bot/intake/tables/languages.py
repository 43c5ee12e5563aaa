"""The headings of tables in other languages, under the English ones that they stand for."""

import re

from bot.core.text import unaccented

# Model-written: German, Dutch, Scandinavian, French, Spanish, Portuguese, Italian, Polish, Czech,
# Russian, Ukrainian, Japanese, Chinese and Korean.
_HEADINGS = {
    "roll": "wurf würfel würfelwurf worp slag kast jet tirada dado rolagem tiro rzut hod бросок "
    "кубик кидок 出目 ダイス ダイス目 骰子 骰值 掷骰 擲骰 点数 點數 주사위",
    "number": "nummer numéro numer číslo номер 番号 序号 序號 编号 編號 번호",
    "from": "von van från fra de desde da od от від",
    "to": "bis tot till til à hasta até do до",
    "weight": "gewicht gewichtung wahrscheinlichkeit vikt poids probabilité peso probabilidad "
    "probabilidade probabilità waga szansa váha вес шанс вероятность 重み 確率 权重 權重 概率 機率 "
    "가중치 확률",
    "name": "bezeichnung naam namn navn nom nombre nome nazwa název название имя назва 名前 名称 "
    "名稱 名字 이름 명칭",
    "mutation": "mutationen mutatie mutación mutaciones mutação mutações mutazione mutazioni "
    "mutacja mutacje mutace мутация мутации мутація 変異 突变 突變 变异 變異 변이",
    "spell": "zauber sortilège hechizo conjuro feitiço incantesimo zaklęcie kouzlo заклинание 呪文 "
    "法术 法術 주문",
    "result": "ergebnis resultaat résultat resultado risultato wynik výsledek результат 結果 结果 "
    "결과",
    "description": "beschreibung beschrijving beskrivning beskrivelse descripción descrição "
    "descrizione opis popis описание опис 説明 描写 描述 说明 說明 설명",
    "effect": "effekt wirkung auswirkung effet efecto efeito effetto efekt účinek эффект ефект "
    "効果 效果 효과",
    "level": "stufe grad niveau nivel livello poziom úroveň уровень レベル 等级 等級 레벨",
}
# A heading's key has no final s.
_IN_ENGLISH = {
    unaccented(word).removesuffix("s"): english
    for english, words in _HEADINGS.items()
    for word in words.split()
}
# How the words for a GM's notes, secrets and sources begin, without their accents.
ASIDE_ELSEWHERE = re.compile(
    r"\b(?:sl\b|mj\b|mg\b|spielleit|geheim|notiz|anmerk|bemerk|kommentar|quelle|seite|hemlig"
    r"|remarque|notas?\b|notat|comentari|segre[dt]|sekret|fuente|fonte\b|uwag|zrodl|poznamk|zdroj"
    r"|мастер|секрет|заметк|примечан|приміт|комментар|источник)"
    r"|秘密|备注|備[考註]|メモ|出典|来源|來源|비고|메모|비밀|출처"
)


def in_english(key: str) -> str:
    """The English for a heading's key, or else the key itself."""
    return _IN_ENGLISH.get(unaccented(key), key)
