"""The words and phrases from which sentences are put together."""


def _list(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


PREPOSITIONS = set(
    _list("""about, across, after, against, along, around, as, at, behind, between, by, for, from,
    in, inside, into, like, near, of, off, on, onto, over, through, to, toward, towards, under,
    upon, with, within""")
)
DETERMINERS = set(
    _list("""a, an, the, this, these, those, my, your, his, her, its, our, their, some, no, every,
    each, many, several, all, two, three, four, five, something, everything, nothing, anything""")
)
SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
OBJECT_FORMS = {subject: other for other, subject in SUBJECT_FORMS.items()}
PRONOUNS = {"i", "you", "it", *SUBJECT_FORMS, *OBJECT_FORMS}
PERSONAL = PRONOUNS - {"it", "they", "them"}
OWNERS = _list("the, the, the, the, the, the, my, his, her, our, their, your, that")

NAMES = _list("""John, Mary, Peter, Anna, James, Sarah, David, Laura, Paul, Emma, Mark, Alice, Tom,
    Lucy, Bill, Kate, Jack, Susan, Mike, Julia, Sam, Rose, Will, Grace, Luis, Carmen, Diego, Sofia,
    Ahmed, Fatima, Omar, Layla, Wei, Mei, Hiroshi, Yuki, Ravi, Priya, Arjun, Ananya, Kwame, Amara,
    Chinedu, Ngozi, Ivan, Olga, Lars, Ingrid, Pierre, Chloe, Giulia, Marco, Joris, Saskia, Mehmet,
    Zeynep, Nguyen, Thandiwe, Xiaoming, Oluwaseun, Dr. Patel, Mrs. Jones, Mr. Okafor, Aunt May,
    Maria Lopez, Tariq Hassan, Li Na, George Miller, Uncle Ben, Bob, Jane, Max, Nina, Leo, Eve""")
PEOPLE = _list("""man, woman, boy, girl, child, baby, friend, mother, father, sister, brother, son,
    daughter, wife, husband, uncle, aunt, cousin, grandmother, neighbor, teacher, student, doctor,
    nurse, patient, lawyer, judge, farmer, chef, waiter, driver, pilot, soldier, officer, thief,
    king, queen, manager, boss, worker, artist, singer, actor, writer, scientist, engineer, coach,
    player, guest, customer, stranger, tourist, clerk, baker, butcher, hunter, sailor, priest,
    mechanic, plumber, dentist, detective, professor, toddler, old man, little girl, young woman,
    tall boy, new student, prisoner, suspect, captain, cook, guard, landlord, librarian, janitor""")
GROUPS = _list("""children, men, women, people, students, workers, kids, parents, neighbors, guests,
    soldiers, players, police, tourists, friends, twins, villagers, doctors, fans, girls, boys""")
ANIMALS = _list("""dog, cat, horse, cow, bird, fish, mouse, rabbit, puppy, kitten, sheep, goat, pig,
    lion, tiger, bear, wolf, fox, deer, snake, monkey, duck, chicken, spider, frog, elephant, pony,
    black cat, small dog, parrot, donkey, hamster, turtle, rat, zebra, owl""")
THINGS = _list("""book, letter, ball, box, car, bike, door, window, table, chair, cake, apple, cup,
    phone, key, bag, coat, picture, house, boat, computer, lamp, vase, toy, ring, ticket, map,
    report, bottle, blanket, basket, guitar, camera, clock, fence, flowers, shoes, money, bread,
    red car, old piano, heavy box, new dress, parcel, sandwich, necklace, mirror, wallet, plates""")
TOOLS = _list("""a knife, a hammer, a stick, a spoon, a fork, a brush, a rope, a stone, a key, a pen,
    an axe, a shovel, a towel, a needle, a sword, a wrench, a saw, scissors, a cloth, a bat, a gun,
    a machine, a crowbar, his hands, her foot, a sharp blade, an old broom, a special tool""")

TIMES = _list("""yesterday, yesterday, today, last night, last week, last year, last summer, this morning,
    that evening, on Monday, on Friday, on Sunday morning, on Tuesday night, at noon, at dawn,
    at midnight, at night, at six o'clock, at 5 pm, in the morning, in the afternoon, in the evening,
    in March, in July, in 1998, in 2015, in the winter, after dinner, after school, after the game,
    before lunch, before sunrise, before the meeting, during the storm, during the night,
    during the holidays, two days ago, an hour ago, years ago, on the weekend, on her birthday,
    at Christmas, earlier, later, recently, yesterday afternoon, the next day, after work""")
ANY_TIMES = _list("""tomorrow, tonight, next week, next month, every day, every morning, every year,
    soon, on Saturday, at noon, in the morning, after lunch, today, all day, for an hour, now,
    twice a week, at night, on weekends, in the spring, until midnight, for three days""")
PLACES = _list("""in the kitchen, in the garden, in the park, in the library, in the office, in the street,
    in the forest, in the classroom, in the garage, in the bathroom, in the hall, in the village,
    in the backyard, in the barn, in a restaurant, in a small town, in the living room, at home,
    at school, at work, at the station, at the market, at the airport, at the beach, at the party,
    at the hospital, at the zoo, at the hotel, on the beach, on the bus, on the roof, on the farm,
    on the balcony, on the train, near the river, near the church, behind the house, under the bridge,
    under a tree, beside the lake, outside the shop, inside the tent, next to the gate, by the fire,
    in front of the school, in London, in Paris, in Tokyo, in New York, in Kenya, in Amsterdam,
    in Mumbai, in Brazil, in Ouagadougou, in Chengdu, outside, here""")
MANNER_WORDS = _list("""quickly, slowly, carefully, quietly, loudly, gently, angrily, politely, calmly,
    eagerly, silently, softly, neatly, gracefully, nervously, proudly, roughly, skillfully, swiftly,
    patiently, secretly, hastily, bravely, clumsily, cheerfully, firmly, violently, cautiously""")
MANNERS = MANNER_WORDS + _list("""with care, with great care, with ease, with enthusiasm, with skill,
    with great force, with confidence, with patience, with joy, with a smile, with difficulty,
    with precision, in silence, in a hurry, in secret, by hand, very slowly, very carefully,
    without a sound, like a professional, in a clumsy way, with great speed, with pride""")
CAUSES = _list("""because of the rain, because of the noise, because of a mistake, due to the storm,
    because it was late, because she was tired, because he was angry, out of fear""")
PURPOSES = _list("""to save time, to earn some money, to help a friend, in order to win the prize,
    to impress the judges, to pass the test, for fun, to stay warm""")
INFINITIVES = _list("""to leave, to wait, to stay home, to sing a song, to open the door, to buy milk,
    to read the book, to go to bed, to help the children, to win, to sell the house, to swim""")
CLAUSES = _list("""that the shop was closed, that it was late, that the train had left, that she won,
    that the plan would work, that he lied, that the dog ate the cake, that prices would rise""")
RELATIVES = _list("""who lives next door, who owns the shop, who won the race, who was very tired,
    that we met last year, who works at the bank, who had lost the keys, from the village,
    with the red hat, in the blue coat, who arrived late, that everyone likes""")
THING_RELATIVES = _list("""that stood in the hall, that the children liked, that arrived on Monday,
    that belonged to the school, that nobody wanted, that cost ten dollars, that he found""")
APPOSITIVES = _list("""a friend of mine, our new neighbor, the oldest of the three, a retired teacher,
    who had never been there before, who is my best friend, tired after a long day""")

WANTING = _list("""wanted, tried, decided, promised, hoped, planned, refused, agreed, managed, forgot,
    began, failed, wants, needs, learned, offered, intends, seemed, has, is going, likes""")
URGING = _list("asked, told, persuaded, forced, ordered, allowed, urged, convinced, encouraged")
BEFORE_GERUNDS = _list("""admitted to, confessed to, objected to, resorted to, switched to, took to,
    went back to, looked forward to, got used to, is committed to, turned to, came close to, kept,
    stopped, enjoyed, avoided, finished, insisted on, dreamed of, succeeded in, denied""")
SAYING = _list("said, thinks, knew, heard, believes, claimed, noticed, reported")
LIGHT_VERBS = _list("""take a walk, take a nap, take a shower, take a bath, take a look, take a break,
    take a trip, take a step, take a sip, take a bite, take a swim, take a guess, take a rest,
    make a decision, make a call, make a promise, make a mistake, make an offer, make a choice,
    make a speech, make a suggestion, make a complaint, make a payment, make an attempt, give a talk,
    give a speech, give a sigh, give a shout, give a laugh, give a presentation, have a chat,
    have a rest, have a look, have a fight, have a drink, have an argument, do a dance, do research""")

BODIES = _list("""army, agency, airline, bank, board, city, club, company, council, court, county, firm,
    government, hospital, judge, jury, mayor, minister, museum, panel, school, senate, state, study,
    team, union, university, watchdog, police, storm, fire, flood, report, president, factory, coach,
    voters, unions, banks, workers, doctors, students, investors, lawmakers, protesters, officials,
    oil giant, tech firm, rail union, health chief, city council, top court, drug maker, startup""")
TOPICS = _list("""tax, oil, trade, school, health, housing, energy, bus, bridge, pay, rent, farm, gas,
    pension, border, peace, climate, hospital, steel, election, safety, stadium, loan, prison, data,
    new, local, major, key, foreign, illegal, rural, public, cheap, former, record, second""")
MATTERS = _list("""plan, deal, ban, bill, cuts, talks, costs, rules, rates, prices, workers, staff, bid,
    reform, claims, project, budget, funds, sales, target, report, chief, plant, records, limits,
    exports, shares, profits, contract, vote, probe, strike, tests, site, leader, homes, fares""")
