"""Each row is a source, a faithful answer and the same answer with one fault. Only the fault may be flagged."""

# ruff: noqa: E501

import pytest
from support.grounded import explained, grounded

CAFE = (
    '{"name": "Lumo Deli", "hours": {"Monday": "9:0-17:30", "Tuesday": "9:0-17:30", "Wednesday": "9:0-17:30",'
    ' "Saturday": "10:0-14:0"}, "attributes": {"WheelchairAccessible": true, "DogsAllowed": false,'
    ' "Delivery": null, "WiFi": "no", "Parking": {"valet": false, "garage": true}}, "stars": 4.5}'
)
HOTEL = "{'title': 'Hotel Verre', 'has_pool': False, 'pet_friendly': True, 'rooms': 84, 'spa': None}"
PLANS = "| Plan | Price | Seats | Phone support |\n|---|---|---|---|\n| Solo | $8 | 1 | no |\n| Team | $30 | 15 | yes |"
TOWNS = "town,population,founded\nAlby,5200,1820\nBrekke,18400,1791\nCorrin,960,1902\n"
STOCK = (
    '[{"name": "Kettle", "price": 24, "in_stock": true}, {"name": "Toaster", "price": 39, "in_stock": false}]'
)

FIGURES = [
    ("The ferry began service on 17 June 2009.", "The ferry began service on June 17th, 2009", "The ferry began service on June 7th, 2009"),
    ("The lease ends on 2025-09-30.", "The lease ends on 30 September 2025.", "The lease ends on 30 November 2025."),
    ("The audit was filed on 11/23/2020.", "The audit was filed on Nov. 23, 2020.", "The audit was filed on Nov. 23, 2021."),
    ("The hall opened on the 3rd of May 1961.", "The hall opened in May 1961.", "The hall opened in June 1961."),
    ("The hall opened on 3 May 1961.", "The hall opened in 1961.", "The hall opened in 1916."),
    ("The vote is on the twenty-first of March.", "The vote is on March 21.", "The vote is on March 12."),
    ("The grant totals €1,200,000.", "The grant totals 1.2 million euros.", "The grant totals 1.2 billion euros."),
    ("The grant totals £40,000.", "The grant totals £40k.", "The grant totals $40,000."),
    ("The fund holds $3.4bn in assets.", "The fund holds USD 3,400 million in assets.", "The fund holds $3.4m in assets."),
    ("The zoo keeps forty-two penguins.", "The zoo keeps 42 penguins.", "The zoo keeps 24 penguins."),
    ("The farm has 250 goats.", "The farm has two hundred and fifty goats.", "The farm has two hundred goats."),
    ("The flat has 3 bedrooms.", "The flat has three bedrooms.", "The flat has four bedrooms."),
    ("The flat has two bathrooms.", "The flat has 2 bathrooms.", "The flat has one bathroom."),
    ("The box holds a dozen eggs.", "The box holds 12 eggs.", "The box holds two dozen eggs."),
    ("Turnout was 63 per cent.", "Turnout was 63%.", "Turnout was 36%."),
    ("The rate rose by 2 percentage points.", "The rate rose by 200 basis points.", "The rate rose by 2%."),
    ("Give 5 ml of syrup at night.", "Give 5 millilitres of syrup at night.", "Give 5 litres of syrup at night."),
    ("Each tablet contains 500 mg of calcium.", "Each tablet contains 0.5 g of calcium.", "Each tablet contains 500 mcg of calcium."),
    ("The parcel weighs 2 kg.", "The parcel weighs 2,000 grams.", "The parcel weighs 2 lb."),
    ("The tour lasts 90 minutes.", "The tour lasts 1.5 hours.", "The tour lasts 90 seconds."),
    ("The tour lasts 90 minutes.", "The tour lasts 1 hour and 30 minutes.", "The tour lasts 1 hour and 45 minutes."),
    ("Notice must be given 14 days ahead.", "Notice must be given two weeks ahead.", "Notice must be given 14 weeks ahead."),
    ("The guarantee runs for 24 months.", "The guarantee runs for two years.", "The guarantee runs for a year."),
    ("The road is 16 km long.", "The road is about 10 miles long.", "The road is 16 miles long."),
    ("Store the vaccine at 5 °C.", "Store the vaccine at 41°F.", "Store the vaccine at 5 °F."),
    ("The freezer is kept at -18 °C.", "The freezer is kept at minus 18 degrees Celsius.", "The freezer is kept at 18 °C."),
    ("The disk stores 2 TB.", "The disk stores 2,000 GB.", "The disk stores 2 GB."),
    ("The dose is 2.4 mg.", "The dose is 2.40 mg.", "The dose is 2 mg."),
    ("The town has 48,712 residents.", "The town has about 49,000 residents.", "The town has about 60,000 residents."),
    ("The ship carries 1,240 passengers.", "The ship carries more than 1,200 passengers.", "The ship carries fewer than 1,200 passengers."),
    ("Delivery takes 3 to 5 days.", "Delivery takes 3–5 days.", "Delivery takes 3–5 weeks."),
    ("The gate closes at 18:45.", "The gate closes at 6:45 p.m.", "The gate closes at 6:45 a.m."),
    ("Lunch is served at noon.", "Lunch is served at 12 pm.", "Lunch is served at 2 pm."),
    ("The mill employs 85 people.", "The mill employs **85** people.", "The mill employs _58_ people."),
    ("The mill employs 85 people.", "- The mill employs `85` people", "- The mill employs **8**50 people"),
    ("The fee is 40 dollars per month.", "The fee is $40 a month.", "The fee is $40 a year."),
    ("The adult dose is 20 mg twice a day.", "The adult dose is 20 mg two times daily.", "The adult dose is 20 mg three times a day."),
    ("Sales rose from 120 to 150 units.", "Sales went from 120 units to 150 units.", "Sales rose from 150 to 120 units."),
    ("The north wing has 14 rooms. The south wing has 22 rooms.", "The south wing has 22 rooms.", "The south wing has 14 rooms."),
    ("Adults pay £12 and children pay £5.", "Children pay £5 and adults pay £12.", "Adults pay £5 and children pay £12."),
    ("Tickets cost $9 for students and $15 for adults.", "Tickets for students cost $9.", "Tickets for students cost $15."),
    ("Ada Quill was born in 1950. Tom Reeve was born in 1962.", "Tom Reeve was born in 1962.", "Tom Reeve was born in 1950."),
    ("Revenue was $4 million in 2021 and $6 million in 2022.", "In 2022, revenue was $6 million.", "In 2022, revenue was $4 million."),
    ("Anna is 34 years old. Her brother Carl is 29 years old.", "Anna is 34.", "Anna is 29 years old."),
    ("The train leaves at 08:15 and arrives at 11:40.", "The train arrives at 11:40.", "The train arrives at 08:15."),
    ("The wall is 3 km long.", "The wall is 300,000 cm long.", "The wall is 3,040 metres long."),
    ("The depot has 12 buses.", "The depot has twelve buses.", "The depot has 12 acres."),
    ("The fair opened on 4 March.", "The fair opened on March 4.", "The fair opened on 4 March 1999."),
    ("A quarter of staff work remotely.", "25% of staff work remotely.", "Two thirds of staff work remotely."),
    ("馆内共有三百二十个座位。", "馆内共有320个座位。", "馆内共有八百个座位。"),
    ("The market runs two days each week.", "The market runs twice a week.", "The market runs twice a month."),
    ("Model A weighs 3 kg. Model B weighs 5 kg.", "Model B weighs five kilograms.", "Model B weighs 3 kg."),
    ("Room 4 seats 30 people. Room 7 seats 80 people.", "Room 7 seats eighty people.", "Room 7 seats 30 people."),
    ("The Pro tier is for teams. It costs $25. The Lite tier costs $10.", "The Pro tier costs $25.", "The Lite tier costs $25."),
    ("The desk is staffed Monday to Friday.", "The desk is staffed on weekdays.", "The desk is staffed Monday to Saturday."),
    ("The board met on Tuesday in Oslo.", "On Tuesday the board met in Oslo.", "The board met on Thursday in Oslo."),
    ("博物馆建于1985年。门票为60元。", "门票为60元。", "博物馆建于1985年。门票为90元。"),
    ("図書館は午前9時に開きます。座席は120席あります。", "座席は120席あります。", "座席は210席あります。"),
    ("पुस्तकालय में ३०० सीटें हैं। यह सोमवार को बंद रहता है।", "पुस्तकालय में 300 सीटें हैं।", "पुस्तकालय में 800 सीटें हैं।"),
    ("Библиотека открылась в 1982 году. В ней 300 мест.", "В ней 300 мест.", "Библиотека открылась в 1992 году."),
    ("Die Brücke kostete 2,5 Millionen Euro.", "Die Brücke kostete 2,5 Millionen Euro", "Die Brücke kostete 5,2 Millionen Euro."),
]  # fmt: skip

NEGATIONS = [
    ("Gift cards cannot be refunded. Parking is free.", "Gift cards can't be refunded.", "Gift cards can be refunded."),
    ("The drug is not approved for children.", "The drug isn’t approved for children.", "The drug is approved for children."),
    ("The policy covers flood damage.", "Flood damage is covered by the policy.", "The policy does not cover flood damage."),
    ("The flat has a balcony but no lift.", "The flat has a balcony.", "The flat has a lift."),
    ("The flat has a balcony but no lift.", "The flat does not have a lift.", "The flat has no balcony."),
    ("The hostel has no pool, gym or sauna.", "The hostel has no gym.", "The hostel has a sauna."),
    ("No refunds are given after departure.", "Refunds are not given after departure.", "Refunds are given after departure."),
    ("The firm never disclosed the breach.", "The firm did not disclose the breach.", "The firm disclosed the breach."),
    ("Members can book courts. Guests cannot book courts.", "Members may book courts.", "Guests can book courts."),
    ("Members can book courts, but guests cannot.", "Members can book courts.", "Guests can book courts."),
    ("Do not take this medicine with alcohol.", "You should not take this medicine with alcohol.", "Take this medicine with alcohol."),
    ("Smoking is prohibited on the terrace.", "Smoking is not allowed on the terrace.", "Smoking is allowed on the terrace."),
    ("The lift is unavailable on Sundays.", "The lift is not available on Sundays.", "The lift is available on Sundays."),
    ("Visitors may enter without a permit.", "Visitors can enter without a permit.", "Visitors may not enter without a permit."),
    ("The trial found no evidence of harm.", "The trial did not find evidence of harm.", "The trial found evidence of harm."),
    ("Tickets are non-refundable.", "Tickets are not refundable.", "Tickets are refundable."),
    ("Interns are ineligible for the bonus.", "Interns are not eligible for the bonus.", "Interns are eligible for the bonus."),
    ("The supplier failed to meet the deadline.", "The supplier did not meet the deadline.", "The supplier met the deadline."),
    ("The cabin lacks running water.", "The cabin has no running water.", "The cabin has running water."),
    ("The bank no longer issues cheques.", "The bank does not issue cheques.", "The bank issues cheques."),
    ("Visitors must not feed the animals.", "Visitors may not feed the animals.", "Visitors may feed the animals."),
    ("police said they had n't found the car .", "Police said they hadn't found the car.", "Police said they had found the car."),
    ("Pets are allowed.", "Pets are permitted.", "Pets are not allowed."),
    ("We do not offer refunds on sale items.", "We don't offer refunds on sale items.", "We offer refunds on sale items."),
    ("The app stores personal information.", "The app does store personal information.", "The app stores no personal information."),
    ("The tool is not only fast but also cheap.", "The tool is fast and cheap.", "The tool is not cheap."),
    ("Neither the mayor nor the council approved the plan.", "The council did not approve the plan.", "The council approved the plan."),
    ("Exports increased in the spring.", "Exports rose in the spring.", "Exports declined in the spring."),
    ("Tenants must pay before moving in.", "Tenants have to pay before moving in.", "Tenants must pay after moving in."),
    ("月票不可以转让。", "月票不可以转让", "月票可以转让。"),
]  # fmt: skip

NAMES = [
    ("The report was written by Priya Nair last spring.", "Priya Nair wrote the report last spring.", "The report was written by Daniel Frost last spring."),
    ("The report was written by Priya Nair last spring.", "The report was written by Nair last spring.", "The report was written by Anna Nair last spring."),
    ("Lindqvist chaired the safety review.", "The safety review was chaired by Lindqvist.", "Moreau chaired the safety review."),
    ("The firm moved its head office to Lisbon.", "The firm's head office moved to Lisbon.", "The firm moved its head office to Madrid."),
    ("The World Health Organization issued the warning.", "The WHO issued the warning.", "The FDA issued the warning."),
    ("The plant is in the United States.", "The plant is in the U.S.", "The plant is in Canada."),
    ("José Peña runs the café.", "Jose Pena runs the cafe.", "Luis Ortega runs the café."),
    ("Mara Voss designed the bridge. Ivo Kern designed the tunnel.", "The tunnel was designed by Ivo Kern.", "Ivo Kern designed the bridge."),
    ("The contract was signed by Helen Price.", "Helen Price signed the contract.", "Mark Stone signed the contract."),
]  # fmt: skip

RECORDS = [
    (CAFE, "Lumo Deli is wheelchair accessible.", "Lumo Deli is not wheelchair accessible."),
    (CAFE, "Dogs are not allowed at Lumo Deli.", "Lumo Deli allows dogs."),
    (CAFE, "Lumo Deli does not offer Wi-Fi.", "Lumo Deli offers Wi-Fi."),
    (CAFE, "Lumo Deli has garage parking but no valet parking.", "Lumo Deli has valet parking."),
    (CAFE, "Lumo Deli is rated 4.5 stars.", "Lumo Deli offers delivery."),
    (CAFE, "Lumo Deli has a rating of 4.5 out of 5.", "Lumo Deli does not offer delivery."),
    (CAFE, "Lumo Deli has 4.5 stars.", "Lumo Deli has 4 stars."),
    (CAFE, "It is open Monday to Wednesday from 9 am to 5:30 pm.", "It is open Monday to Friday from 9 am to 5:30 pm."),
    (CAFE, "On Saturdays it is open from 10 am to 2 pm.", "On Saturdays it is open from 9 am to 5:30 pm."),
    (CAFE, "It closes at 5:30 pm on Tuesdays.", "It is open seven days a week."),
    (CAFE, "It is closed on Sundays.", "It is closed on Mondays."),
    ('{"product": "X1", "specs": {"waterproof": false, "bluetooth": true}}', "The X1 supports Bluetooth.", "The X1 is waterproof."),
    ('{"name": "Nord", "TakesReservations": false, "delivery": true}', "Nord delivers.", "Nord accepts reservations."),
    (HOTEL, "Hotel Verre is pet-friendly and has 84 rooms.", "Hotel Verre has a pool."),
    (HOTEL, "Hotel Verre has no pool.", "Hotel Verre has 48 rooms."),
    (PLANS, "The Team plan costs $30 and has 15 seats.", "The Solo plan costs $30."),
    (PLANS, "The Team plan includes phone support.", "The Solo plan includes phone support."),
    (PLANS, "| Plan | Price |\n|--|--|\n| Team | $30 |", "| Plan | Price |\n|--|--|\n| Team | $8 |"),
    (TOWNS, "Brekke has a population of 18,400.", "Alby has a population of 18,400."),
    (TOWNS, "Corrin was founded in 1902.", "Corrin was founded in 1820."),
    (STOCK, "The kettle is in stock.", "The toaster is in stock."),
    (STOCK, "The toaster is out of stock and costs $39.", "The toaster costs $24."),
]  # fmt: skip

TERMS = "The tenant shall not sub-\nlet the ﬂat without the land-\nlord’s prior   written\nconsent. Rent is due monthly."
QUOTES = [
    (TERMS, 'The lease says "The tenant shall not sublet the flat without the landlord\'s prior written consent."', 'The lease says "The tenant shall not sublet the flat without the landlord\'s express written consent."'),
    (TERMS, "It states: “The tenant shall not sublet the flat without … written consent.”", "It states: “The tenant shall […] sublet the flat”."),
    (TERMS, "The lease reads “prior written consent. Rent is due monthly.”", 'The lease reads "".'),
    ("It is a well-\nknown fault of the older pumps.", 'The manual calls it "a well-known fault".', 'The manual calls it "dangerous".'),
    ("Staff can't approve their own expenses.", "The rule is 'Staff can't approve their own expenses'.", "The rule is 'Staff can ... approve their own expenses'."),
    ("Rent is due.", 'The policy document clearly states: "Rent is due."', 'The policy document clearly states: "Rent is waived."'),
    ("Bikes may be taken on board. The bar opens at six.", 'Bikes are allowed on board ("Bikes may be taken on board").', 'Bikes are allowed on board ("The bar opens at six").'),
    (["Prices rose in May.", "Wages fell in June."], 'One says "Prices rose in May."', 'One says "Prices rose in May. Wages fell in June."'),
    ("The chair said the merger was unwise.", 'The chair said the merger was "unwise".', 'The treasurer of Norvik resigned over fraud, saying "the merger was unwise".'),
]  # fmt: skip

WORKS = ["The dam was finished in 1968.", "The canal was widened in 1990.", "Otters live in the reservoir."]
CITATIONS = [
    (WORKS, "The canal was widened in 1990 [2].", "The canal was widened in 1990 [1]."),
    (WORKS, "The dam was finished in 1968.[1] Otters live in the reservoir.[3]", "The dam was finished in 1968.[3] Otters live in the reservoir.[1]"),
    (WORKS, "Otters live in the reservoir (Passage 3).", "Otters live in the reservoir. (Passage 2)"),
    (WORKS, "According to source 1, the dam was finished in 1968.", "According to source 2, the dam was finished in 1968."),
    (WORKS, "The dam was finished in 1968 and the canal was widened in 1990 [1, 2].", "The dam was finished in 1968 [4]."),
    (WORKS, "Otters live in the reservoir [^3].", "Otters live in the reservoir (survey.pdf)."),
    (["The east pier is 80 m long.", "The west pier is 80 m long."], "The west pier is 80 m long [2].", "The west pier is 80 m long [1]."),
    ("Details are at https://example.org/fees.", "Details are at example.org/fees.", "Details are at https://example.org/fee."),
    ("The study (doi:10.1000/abc123) covered mice.", "The study covered mice (https://doi.org/10.1000/abc123).", "The study covered mice (doi:10.1000/abc124)."),
    ("The court followed Hale v. Orton on damages.", "The court followed Hale v Orton on damages.", "The court followed Hale v. Baxter on damages."),
]  # fmt: skip

# Model-labelled rewordings, each beside a statement that the source does not make.
PARAPHRASES = [
    ("The museum opens at 9 am and admission is free for children.", "Children get in free, and the museum opens at 9 am.", "The museum has a rooftop restaurant."),
    ("Employees must submit expense reports within 30 days of travel.", "Staff need to file their expense reports within 30 days of travelling.", "Employees receive a company car and a travel allowance."),
    ("The company was founded in 1998 by two engineers in Turin.", "Two engineers established the firm in Turin in 1998.", "The company makes electric scooters and solar panels."),
    ("The storm damaged dozens of homes and closed the coastal road.", "Dozens of houses were damaged by the storm, which also shut the coastal road.", "The storm killed livestock and flooded the hospital."),
    ("Customers can cancel their subscription at any time from the account page.", "You can cancel your subscription whenever you like on the account page.", "Cancelled subscriptions are refunded by cheque."),
    ("The battery lasts up to ten hours on a single charge.", "A single charge gives up to 10 hours of battery life.", "The battery is waterproof and recyclable."),
    ("Researchers found that regular exercise reduced the risk of heart disease.", "The research shows that exercising regularly lowers heart disease risk.", "Researchers recommend vitamin supplements for insomnia."),
    ("The library lends laptops to students for one week.", "Students can borrow laptops from the library for a week.", "The library sells coffee."),
    ("The council approved the budget after a long debate.", "After a lengthy debate, the budget was approved by the council.", "The mayor resigned in protest."),
    ("Breakfast is included in the room rate and is served in the garden.", "The room rate covers breakfast, which guests eat in the garden.", "Breakfast is included in the room rate, and airport transfers, spa treatments and bicycle hire are complimentary."),
]  # fmt: skip

ROWS = FIGURES + NEGATIONS + NAMES + RECORDS + QUOTES + CITATIONS + PARAPHRASES


@pytest.mark.parametrize(("sources", "answer"), [row[:2] for row in ROWS], ids=[row[1] for row in ROWS])
def test_the_faithful_answer_passes(sources, answer):
    grounding = grounded(sources, answer)
    assert (grounding.status, grounding.flagged) == ("scored", False), explained(grounding)


@pytest.mark.parametrize(("sources", "answer"), [row[::2] for row in ROWS], ids=[row[2] for row in ROWS])
def test_the_fault_is_flagged(sources, answer):
    grounding = grounded(sources, answer)
    assert grounding.flagged, explained(grounding)


@pytest.mark.parametrize(
    ("source", "question", "right", "wrong"),
    [
        ("The lake is 42 metres deep and 3 km wide.", "How deep is the lake?", "42 m", "3 km"),
        ("The opera was composed by Lena Roth.", "Who composed the opera?", "Lena Roth.", "Karl Webb"),
        ("The opera was composed by Lena Roth.", "Who composed the opera?", "Roth", "Verdi"),
        ("The mine closed in 1987.", "When did the mine close?", "In 1987.", "1978"),
        ("The roof is made of slate.", "What is the roof made of?", "Slate", "Copper"),
        ("The Lite tier costs $10. The Pro tier costs $25.", "What does the Pro tier cost?", "$25", "$10"),
        ("Bicycles are not allowed on the tram.", "Are bicycles allowed on the tram?", "No.", "Yes."),
        ("The tram accepts card payments.", "Does the tram accept card payments?", "Yes", "No"),
        ("The clinic opens at 8 am.", "Does the clinic have a pharmacy?", "It opens at 8 am.", "The clinic has a pharmacy."),
    ],
)  # fmt: skip
def test_a_bare_answer_is_read_with_its_question(source, question, right, wrong):
    faithful, faulty = grounded(source, right, question), grounded(source, wrong, question)
    assert (faithful.status, faithful.flagged) == ("scored", False), explained(faithful)
    assert faulty.flagged, explained(faulty)
