"""What a column's name says about its role, in the main European languages and Chinese."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# One word of a text; in scripts without spaces, two letters.
WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|\S*\pL\S*?(?:\s|$)"


def fold(text: str) -> str:
    """Lower case without accents, so that spellings of one word compare equal."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


# These say what the row is, so they can stand in any role's name: review_date, Bewertungstext.
_REVIEW = _words(
    """review comment feedback opinion testimonial bewertung rezension kommentar meinung avis
    commentaire critique reseña comentario opinión opiniones valoración recensione recensioni
    commento commenti avaliação opinião resenha recensie beoordeling opmerking opinia recenzja
    komentarz recension omdöme anmeldelse recenze arvostelu yorum отзыв комментарий відгук
    评论 评价 点评 评语 評論 評價 レビュー"""
)
_LESSER = _words(
    """description message note notes remark answer response verbatim experience score points
    grade time timestamp at updated modified summary subject id code sku asin brand app package
    class target category value"""
)
_ROLE_WORDS = {
    "text": _REVIEW
    | _words(
        """text body content sentence snippet tweet description message note remark answer response
        verbatim experience inhalt satz texte contenu phrase texto contenido frase oración testo
        contenuto conteúdo tekst inhoud zin treść zdanie текст 内容 內容 正文 文本 句子"""
    ),
    "side": _words(
        """like liked dislike disliked pro con positive negative good bad best worst improve
        advantage disadvantage vorteile nachteile positiv positives negativ negatives contra kontra
        gefallen avantages inconvénients positif négatif aimé ventajas desventajas positivo negativo
        gustó contro pregi difetti pluspunten minpunten positief negatief zalety wady плюсы минусы
        достоинства недостатки 优点 缺点 優點 缺點"""
    ),
    "title": _words(
        """title headline heading summary subject titel überschrift titre título titolo tytuł rubrik
        otsikko başlık заголовок 标题 標題 タイトル"""
    ),
    "rating": _words(
        """rating rate star score overall bubble grade points nps recommend recommended voted
        bewertung sterne punkte punktzahl wertung note notation étoile évaluation puntuación
        calificación valoración estrella nota voto valutazione punteggio stelle avaliação
        classificação pontuação estrela beoordeling waardering cijfer sterren ocena gwiazdki betyg
        stjerner hodnocení arvosana puan оценка рейтинг оцінка 评分 評分 星级 星級 打分 分数 得分
        评价 評価"""
    ),
    "date": _words(
        """date time datetime timestamp at created published posted submitted written reviewed
        updated modified month datum zeit fecha data dato päivämäärä tarih дата
        日期 时间 時間 日付"""
    ),
    "group": _words(
        """hotel property listing accommodation product item business restaurant store shop branch
        venue place site location company brand app package asin sku movie film book game course
        group unterkunft produkt artikel filiale standort gruppe établissement hébergement produit
        magasin groupe alojamiento establecimiento producto tienda restaurante sucursal grupo
        struttura albergo prodotto negozio ristorante gruppo produto loja accommodatie winkel obiekt
        hotell отель гостиница товар 酒店 商品 产品 產品 店铺 门店 餐厅 商家"""
    ),
    "label": _words(
        """label sentiment polarity class target category gold annotation stimmung klasse étiquette
        polarité etiqueta sentimiento etichetta rótulo sentimento etykieta метка 标签 標籤 情感"""
    ),
    "word": _words("word term token phrase wort mot palabra parola palavra woord słowo слово 词"),
    "score": _words("score weight value valence polarity orientation sentiment rating wert 分数"),
}
# People who write reviews. "Guest rating" is a rating, but "guest location" is no group.
_AUTHORS = _words(
    """reviewer user customer guest client consumer author traveler traveller buyer member gast
    gäste kunde kunden nutzer autor auteur utilisateur cliente usuario utente klant пользователя
    用户 用戶 客户 顾客 买家"""
)
_NAMES = _words("name title nom nombre nome naam nazwa namn название 名称 名稱 名")
_IDS = _words("id code nr number no")
_FILLERS = _words(
    """the of on info details your full main original raw out von der des du de la le l d
    del della di do da van gesamt globale global general générale utc gmt unix iso epoch ms millis
    since and submit create creation last given im attributes 总体 总 综合 发布 发表 的"""
)
# A column with one of these in its name is about something other than the review.
_ELSEWHERE = _words(
    """reply replies replied owner management manager developer host seller antwort réponse
    respuesta risposta resposta reactie odpowiedź ответ 回复 回覆 count counts num total average avg
    mean helpful helpfulness useful votes thumbs length url link image photo avatar email mail phone
    address adresse username nickname profile bio birth birthday dob joined registered scraped
    crawled exported language lang version status type ip internal private staff parent predicted
    prediction model anzahl 数量 昵称"""
)
_KNOWN = frozenset().union(*_ROLE_WORDS.values(), _AUTHORS, _NAMES, _IDS, _FILLERS, _ELSEWHERE)
_IDEOGRAPHIC = "|".join(sorted((w for w in _KNOWN if w >= "\u3000"), key=len, reverse=True))


class Fit(NamedTuple):
    """How well a name fits a role. `exact` names have no word that is left unexplained."""

    exact: bool
    score: int


@lru_cache(4096)
def words_of(name: str) -> tuple[str, ...]:
    """`reviewText`, `Review text` and `reviewtext` all give ("review", "text")."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    # Repeated names keep their meaning, and an App Store feed wraps each value in `label`.
    spaced = re.sub(r"\.label$|^column \d+$", "", spaced)
    found = re.findall(rf"{_IDEOGRAPHIC}|[^\W\d_\u3000-\uffff]+|[^\W\d_]", fold(spaced))
    return tuple(part for word in found for part in _known_parts(word) or (word,))


def _known_parts(word: str) -> tuple[str, ...]:
    if word in _KNOWN:
        return (word,)
    if len(word) > 3 and word.removesuffix("s") in _KNOWN:
        return (word[:-1],)
    # These also begin ordinary words: "context" is not the text of a con.
    shortest = 4 if word.startswith(("con", "pro")) else 3
    for cut in range(shortest, len(word) - 1 if len(word) < 30 else 0):
        if word[cut:] in _KNOWN and (first := _known_parts(word[:cut])):
            return (*first, word[cut:])
    return ()


def fit(name: str, role: str) -> Fit | None:
    """None if the name rules the column out for the role, or says nothing in its favour."""
    words = set(words_of(name)) - _FILLERS
    if role == "group":
        return _group_fit(words - {"parent"})
    own = words & _ROLE_WORDS[role]
    if not own or words & _ELSEWHERE or words & (_IDS | _NAMES) - own:
        return None
    others = words - own - _REVIEW - _AUTHORS
    if role == "side":
        others -= _ROLE_WORDS["text"]
    if role in ("text", "title") and any(
        others & _ROLE_WORDS[other] - {"at"} for other in ("title", "rating", "date", "side")
    ):
        return None
    if (role == "title" and others) or (role == "rating" and others & _ROLE_WORDS["label"]):
        return None
    score = (
        2 * bool(own - _LESSER)
        + (len(words) > 1 and bool(words & _REVIEW))
        + (role == "rating" and "overall" in words)
        - (role == "date" and bool(words & {"updated", "modified"})) * 2
        - len(others)
    )
    return Fit(not others, score)


def _group_fit(words: set[str]) -> Fit | None:
    # Groups are shown in every output, so a name has to be plainly one: nothing else will do.
    own = words & _ROLE_WORDS["group"]
    if not own or words - own - _NAMES - _IDS:
        return None
    vague = own <= _LESSER | {"location", "site", "group"}
    return Fit(True, 4 * (not vague) + bool(words & _NAMES) - 3 * bool(words & _IDS))


def side_of(name: str) -> int:
    """1 for a column of what was liked, -1 for what was disliked, and otherwise 0."""
    if not fit(name, "side"):
        return 0
    disliked = _words(
        """dislike disliked con negative bad worst improve disadvantage nachteile negativ negatives
        contra kontra inconvénients négatif desventajas negativo contro difetti minpunten negatief
        wady минусы недостатки 缺点 缺點 not nicht"""
    )
    return -1 if disliked & set(words_of(name)) else 1


def is_known(name: str) -> bool:
    """Whether a cell reads like a column's name."""
    return len(name) < 60 and any(
        (found := fit(name, role)) and found.exact for role in _ROLE_WORDS if role != "side"
    )


def is_personal(name: str) -> bool:
    """Whether a column says who wrote the review."""
    words = set(words_of(name)) - _FILLERS
    return bool(words) and words <= _AUTHORS | _NAMES - {"title"} | {"username", "display"}


def is_ruled_out(name: str) -> bool:
    """Whether a name says that the column is not the review's text, rating or date."""
    words = set(words_of(name))
    unwanted = _ELSEWHERE | _IDS | _NAMES - {"title"} | _ROLE_WORDS["group"]
    # A survey's question may well mention the hotel or the staff.
    return is_personal(name) or (bool(words & unwanted) and len(words) < 5)
