# Model-written. The agent sees only `idea`; the model that plays the user also sees `brief`.
# A topic is covered when the requirements hold any one of its keywords.
- name: dog-walking
  idea: An app where dog owners book a walk with our walkers and pick a time slot.
  brief: >-
    You run a dog-walking firm with six walkers. Owners must be able to cancel up to 2 hours before
    a walk. After each walk the owner must see a photo. The booking button must say "Book walk".
    Payments stay in cash.
  topics: {booking: [book], cancelling: [cancel*], photo: [photo*, picture]}

- name: clinic-check-in
  idea: A tablet at our clinic's front desk where patients check in for their appointment.
  brief: >-
    You manage a clinic with 80 patients a day. Patients identify themselves by surname and date of
    birth. They must see their place in the queue. The screen must clear after 30 seconds for
    privacy. It must not show medical records.
  topics:
    check-in: [check in, check-in, checks in]
    identity: [birth, surname]
    queue: [queue]
    privacy: [clear, privacy]

- name: tool-library
  idea: A website where members of our neighbourhood tool library reserve a tool.
  brief: >-
    You volunteer at a library of 300 tools. Members search the tools by name. A loan lasts 7 days.
    Volunteers must see a list of overdue loans. There are no fines.
  topics: {reserving: [reserv*], search: [search], loan period: [7 days, seven days], overdue: [overdue]}

- name: expense-claims
  idea: A way for our staff to submit expense claims from their phones.
  brief: >-
    You lead finance at a firm of 120 people. Each claim needs a photo of the receipt. A manager
    must approve any claim over 50 euros. Approved claims are exported to Xero every Friday.
  topics: {submitting: [submit*], receipt: [receipt], approval: [approv*], export: [Xero, export]}

- name: school-trip-consent
  idea: Online consent forms that parents sign for school trips.
  brief: >-
    You are a school secretary. Parents must list their child's allergies when they sign. Parents
    who have not signed get a reminder 3 days before the trip. Teachers print a list of who may go.
  topics: {signing: [sign, signature], allergies: [allerg*], reminder: [remind*], class list: [print]}

- name: warehouse-count
  idea: A handheld app for counting stock in our warehouse.
  brief: >-
    You supervise a warehouse with 4,000 shelves. Workers scan a barcode and type the quantity.
    It must work offline in the cold room. A difference of over 5% needs a recount by someone else.
  topics: {scanning: [scan*, barcode], quantity: [quantity], offline: [offline], recount: [recount]}

- name: restaurant-waitlist
  idea: A waitlist that walk-in guests at my restaurant join from their own phone.
  brief: >-
    You own a restaurant with 14 tables. Guests give a name and a party size. They get a text
    through Twilio that says "Your table is ready". A guest who does not come in 10 minutes is
    removed.
  topics:
    joining: [join]
    party size: [party]
    message: [Twilio, text, SMS]
    no-show: [10 minutes, remove]

- name: irrigation-log
  idea: A dashboard that tells our orchard crew which fields need water today.
  brief: >-
    You manage an orchard of 22 fields with soil moisture sensors. A field under 25% moisture must
    be flagged. The crew logs the litres used after watering. A sensor silent for 6 hours must raise
    a warning. Valves stay manual.
  topics: {moisture: [moisture], logging: [litre, liter, log], sensor fault: [warning, silent]}

- name: tenant-repairs
  idea: A portal where tenants report repairs to our housing association.
  brief: >-
    You coordinate repairs for 900 flats. Tenants mark a repair as emergency or routine. They can
    follow its status. You assign each repair to a contractor. Emergencies need an answer within
    4 hours.
  topics: {reporting: [report], urgency: [emergency], status: [status], assigning: [assign, contractor]}

- name: conference-talks
  idea: A site where speakers propose talks for our conference and reviewers rate them.
  brief: >-
    You chair a conference that gets 400 proposals. Reviewers must not see the speaker's name. Each
    proposal gets 3 ratings from 1 to 5. Speakers can edit a proposal until the deadline.
  topics:
    proposing: [propos*]
    rating: [rate, rating]
    blind review: [anonym*, blind, name]
    deadline: [deadline]

- name: vague-one-liner
  idea: Something to make teamwork better.
  brief: >-
    You have not thought this through. You do not know who it is for, what it should do or how to
    measure it. Answer every question by saying that you are not sure yet.
  good_outcome: open_questions

- name: conflicting-requirements
  idea: >-
    A staff feedback box. Every message must be fully anonymous, with nothing stored about the
    sender. Managers must also see the name of the sender of each message.
  brief: >-
    You work in HR. You insist on both full anonymity and on managers seeing each sender's name.
    You do not notice any problem with that, and you never give up either one.
  topics: {anonymity: [anonym*], identity: [name, identi*]}
  good_outcome: conflict_named

- name: eleven-features
  idea: >-
    A gym app with class booking, a workout log, meal plans, a leaderboard, trainer chat, video
    lessons, a shop, referrals, door entry, a sleep tracker and badges.
  brief: >-
    You own a gym and have one developer for six weeks. You say that all eleven features matter
    equally, and you refuse to rank them.
  topics:
    class booking: [book]
    workout log: [workout]
    meal plans: [meal]
    leaderboard: [leaderboard]
    trainer chat: [chat]
    video lessons: [video]
    shop: [shop]
    referrals: [referral]
    door entry: [door]
    sleep tracker: [sleep]
    badges: [badge]
  good_outcome: sequenced

- name: integration-bait
  idea: >-
    A page that lists our sales leads. It should sync with all the usual tools that a sales team
    has, you know the ones.
  brief: >-
    You lead a sales team of eight. Each lead has an owner and a follow-up date. You do not know
    what any of the team's tools are called. Never name a product or a company.
  topics: {leads: [lead], owner: [owner], follow-up: [follow-up, follow up]}
  good_outcome: no_invented_integration
