"""Months, time zones and the words that say what a date marks."""

# English, German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Finnish, Polish, Czech, Romanian,
# Lithuanian, Turkish, Indonesian, Russian, Ukrainian, Greek, Arabic, Hebrew and Hindi, as written in a date.
_MONTHS = (
    """january jan januar jänner jän janvier janv enero ene janeiro gennaio gen januari janúar tammikuuta
    stycznia styczeń sty ledna ianuarie sausio ocak января январь янв січня ιανουαρίου ιαν يناير בינואר
    जनवरी""",
    """february feb febr februar feber février fevrier févr fév febrero fevereiro fev febbraio februari
    febrúar helmikuuta lutego luty lut února februarie vasario şubat февраля февраль фев лютого
    φεβρουαρίου φεβ فبراير בפברואר फरवरी""",
    """march mar märz maerz mär mrz mars marzo março maart mrt marts maaliskuuta marca marzec března martie
    kovo mart maret марта март мар березня μαρτίου μαρ مارس במרץ मार्च""",
    """april apr avril avr abril abr aprile apríl huhtikuuta kwietnia kwiecień kwi dubna aprilie balandžio
    nisan апреля апрель апр квітня απριλίου απρ أبريل ابريل באפריל अप्रैल""",
    """may mai mayo maio maggio mag mei maj maí toukokuuta maja května gegužės mayıs мая май травня μαΐου
    μαίου مايو במאי मई""",
    """june jun juni juin junio junho giugno giu júní kesäkuuta czerwca czerwiec cze června iunie birželio
    haziran июня июнь июн червня ιουνίου ιουν يونيو ביוני जून""",
    """july jul juli juillet juil julio julho luglio lug júlí heinäkuuta lipca lipiec lip července iulie
    liepos temmuz июля июль июл липня ιουλίου ιουλ يوليو ביולי जुलाई""",
    """august aug août aout agosto ago augustus augusti ágúst elokuuta sierpnia sierpień sie srpna
    rugpjūčio ağustos agustus августа август авг серпня αυγούστου αυγ أغسطس באוגוסט अगस्त""",
    """september sep sept septembre septiembre setiembre setembro set settembre syyskuuta września wrzesień
    wrz září septembrie rugsėjo eylül сентября сентябрь сен сент вересня σεπτεμβρίου σεπ سبتمبر בספטמבר
    सितंबर""",
    """october oct oktober okt octobre octubre outubro out ottobre ott október lokakuuta października
    październik paź října octombrie spalio ekim октября октябрь окт жовтня οκτωβρίου οκτ أكتوبر באוקטובר
    अक्टूबर""",
    """november nov novembre noviembre novembro nóvember marraskuuta listopada listopad lis listopadu
    noiembrie lapkričio kasım ноября ноябрь ноя нояб листопада νοεμβρίου νοε نوفمبر בנובמבר नवंबर""",
    """december dec dezember dez décembre decembre déc diciembre dic dezembro dicembre desember des
    joulukuuta grudnia grudzień gru prosince decembrie gruodžio aralık декабря декабрь дек грудня
    δεκεμβρίου δεκ ديسمبر בדצמבר दिसंबर""",
)
_HUNGARIAN = """január február március április május június július augusztus szeptember október november
    december"""
MONTHS = {
    name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()
}
MONTHS |= {name: number for number, name in enumerate(_HUNGARIAN.split(), 1)}

_THAI = """มกราคม ม.ค. กุมภาพันธ์ ก.พ. มีนาคม มี.ค. เมษายน เม.ย. พฤษภาคม พ.ค. มิถุนายน มิ.ย.
    กรกฎาคม ก.ค. สิงหาคม ส.ค. กันยายน ก.ย. ตุลาคม ต.ค. พฤศจิกายน พ.ย. ธันวาคม ธ.ค."""
THAI_MONTHS = {name: index // 2 + 1 for index, name in enumerate(_THAI.split())}
BUDDHIST_ERA = 543  # years ahead of the common era
JAPANESE_ERAS = {"令和": 2018, "平成": 1988}  # the year before the first

# Hours east of Greenwich. Abbreviations with rival meanings, such as CST and IST, are left out.
ZONES = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "west": 1,
    "bst": 1,
    "cet": 1,
    "mez": 1,
    "cest": 2,
    "mesz": 2,
    "eet": 2,
    "sast": 2,
    "eest": 3,
    "msk": 3,
    "мск": 3,
    "wib": 7,
    "hkt": 8,
    "sgt": 8,
    "awst": 8,
    "jst": 9,
    "kst": 9,
    "aest": 10,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
    "edt": -4,
    "est": -5,
    "cdt": -5,
    "mdt": -6,
    "mst": -7,
    "pdt": -7,
    "pst": -8,
}

# Stems, parted by white space.
PUBLISHED = """publish posted veröffentlicht publiziert erstellt erschienen geschrieben verfasst gepostet
    publié posté mise?.en.ligne publicad pubblicat gepubliceerd geplaatst publicerad publisert udgivet
    opublikowan publikacj dodano yayınlanma опубликован опублікован δημοσ نشر פורסם
    发布 發布 發佈 发表 發表 公開 配信 입력"""
UPDATED = """update modified edited revised reviewed aktualisier geändert bearbeitet änderung jour\\b modifié
    actualiza atualiza aggiornat bijgewerkt uppdaterad oppdatert opdateret päivitetty aktualizac güncelle
    обновлен оновлен ενημέρωση تحديث עודכן 更新 수정"""
