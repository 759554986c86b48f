from itertools import combinations, product

import pytest
from PIL import Image, ImageChops

from device.screen import views
from device.screen.display import render
from device.screen.pages import advice_pages, reply_pages
from device.screen.palette import GREEN, RED
from device.screen.pictures import picture
from device.screen.speech import spoken
from device.screen.summary import headline
from rules.labels import LABELS
from rules.pack import load_pack
from rules.stage import STAGE_NAMES, STAGE_QUESTION, STAGES
from rules.weather import RAIN_ANSWER_NAMES, RAIN_QUESTION, Weather, parse_weather
from tests.results import COOL_NIGHT, MONSOON, result_of

SIZES = [(320, 240), (240, 240)]
WEATHERS = [
    Weather(),
    MONSOON,
    COOL_NIGHT,
    parse_weather(temp_c=31, humidity_pct=91, rain_7d_mm=170),
    parse_weather(temp_c=27, humidity_pct=76, rain_7d_mm=0),
    parse_weather(temp_c=12, humidity_pct=40, rain_7d_mm=0),
]


def every_result(pack, lang):
    for label, weather, stage in product(LABELS, WEATHERS, (None, *STAGES)):
        yield result_of(label, pack, lang, weather, stage=stage)
    for start in range(len(LABELS) - 2):
        yield result_of("unsure", pack, lang, shortlist=LABELS[start : start + 3])
    for fault in ("dark", "bright", "blurred"):
        yield result_of("retake", pack, lang, fault=fault)
    yield result_of("not_rice", pack, lang)
    yield result_of("error", pack, lang)
    yield result_of("blast", pack, lang, rests_on="answers", leaves=3)
    yield result_of("unsure", pack, lang, rests_on="officer", shortlist=[])


def other_views(pack, lang):
    fault = {"bn": "ক্যামেরা কাজ করছে না, তার ঠিকমতো লাগান", "en": "The camera does not answer"}[lang]
    yield views.Idle(MONSOON)
    yield views.Idle(Weather(rain_at_least_mm=1234), 12345, [fault] * 3, ["10001", "10002"])
    yield from (views.Aim(Image.new("RGB", (64, 48)), 3), views.Working())
    yield from (views.Ticket("123456", "123456"), views.Ticket(None), views.Trouble(fault))
    yield from (views.AnotherLeaf(9), views.ShuttingDown())
    for key, question in pack.questions.items():
        yield views.Question(key, question.text.say(lang), None)
    for title, names in ((STAGE_QUESTION, STAGE_NAMES), (RAIN_QUESTION, RAIN_ANSWER_NAMES)):
        options = [views.Option(name.say(lang), key) for key, name in names.items()]
        yield views.Choice(title.say(lang), [*options, views.Option("?")], 0)


@pytest.mark.parametrize("size", SIZES)
def test_no_text_is_clipped_overlapped_or_tiny(ink, pack, lang, size):
    seen = set()
    for result in every_result(pack, lang):
        pages = advice_pages(result, size, pack)
        looks = (headline(result, pack), result.risk and result.risk.summary, *result.shortlist, result.fault)
        for key, view in [(looks, views.Verdict(result)), *((page.text, page) for page in pages)]:
            if key not in seen:
                seen.add(key)
                ink.clear()
                ink.check(
                    render(view, size, pack, lang),
                    smallest=14 if key is looks else 15 if size[0] == 240 else 16,
                )
                assert ink.holds(headline(result, pack).title if key is looks else view.text)


@pytest.mark.parametrize("size", [*SIZES, (240, 320), (800, 480), (1920, 1080)])
def test_other_views_fit_any_display(ink, lang, size):
    pack = load_pack()
    for view in other_views(pack, lang):
        ink.clear()
        image = render(view, size, pack, lang)
        assert (image.size, image.mode) == (size, "RGB")
        ink.check(image, smallest=13 * min(size) / 240)


@pytest.mark.parametrize("size", SIZES)
def test_pages_hold_all_the_advice_and_never_split_a_step(pack, lang, size):
    for result in every_result(pack, lang):
        pages = advice_pages(result, size, pack)
        assert [line for page in pages for line in page.text.splitlines()] == [
            f"• {line}" for line in result.advice
        ]


def test_a_long_reply_loses_no_letter(ink):
    reply = "জমিতে পানি ধরে রাখুন। " * 30 + "\n\n" + "দৃষ্টিভঙ্গি" * 30 + " http://" + "x" * 90
    shown = ""
    for page in reply_pages(1004, reply, (240, 240), "bn"):
        ink.clear()
        ink.check(render(page, (240, 240), load_pack(), "bn"), smallest=14)
        assert ink.holds(page.text)
        shown += page.text
    assert "".join(shown.split()) == "".join(reply.split())


def test_unsure_has_neither_the_colours_nor_the_words_of_an_answer(ink, lang):
    pack = load_pack()
    view = views.Verdict(result_of("unsure", pack, lang))
    colours = {colour for _, colour in render(view, (320, 240), pack, lang).getcolors(10**6)}
    assert colours.isdisjoint(Image.new("RGB", (1, 1), each).getpixel((0, 0)) for each in (RED, GREEN))
    assert ink.holds(pack.label_name("blast", lang) + "?")
    assert pack.label_name("blast", lang) not in spoken(view, pack, lang)


def test_each_kind_of_result_has_its_own_icon():
    pack = load_pack()
    kinds = ["blast", "healthy", "unsure", "not_rice", "retake", "error"]
    assert len({headline(result_of(kind, pack), pack).icon for kind in kinds}) == len(kinds)


def test_the_pick_shows_without_colour():
    asked = [views.Question("an_office_s_own_sign", "?", pick) for pick in (True, False, None)]
    greys = [render(view, (320, 240), load_pack(), "bn").convert("L") for view in asked]
    for one, other in combinations(greys, 2):
        assert sum(ImageChops.difference(one, other).histogram()[150:]) > 5000


def test_every_question_and_option_has_its_own_drawing(pack):
    names = [*pack.questions, *STAGE_NAMES, *RAIN_ANSWER_NAMES]
    assert len({picture(name).tobytes() for name in names}) == len(names)


def test_a_ticket_is_read_out_digit_by_digit():
    assert spoken(views.Ticket("1004"), load_pack(), "bn").endswith("১ ০ ০ ৪")
    assert spoken(views.Working(), load_pack(), "bn") == ""
