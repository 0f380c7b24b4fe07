/** Terms of science, work, money, law, health, food, home and travel, with plain words for each. */
export const EVERYDAY = `
401k:retirement savings employer pension
acceleration:speed change faster rate
accrue:accumulate build earn interest
acne:pimples spots skin
aerobic:cardio exercise heart endurance
affidavit:sworn statement written oath
agenda:meeting topics plan
airfare:flight ticket price
alimony:divorce spouse support payment
allergy:reaction sneezing rash sensitive
amortization:loan repayment schedule spread
analgesic:painkiller pain relief
anemia:low iron tired blood
anesthesia:numb sleep surgery
annuity:retirement income regular payment
anova:compare groups means test
antibiotic:infection medicine bacteria
antibody:immune protein infection defense
antihistamine:allergy medicine hay fever
anxiety:worry nervous panic stress
appliance:machine kitchen washer fridge
appraisal:value estimate performance review
apr:interest rate yearly loan
arbitration:dispute settle referee
arrears:overdue late unpaid debt
arthritis:joint pain stiff
asthma:breathing wheeze inhaler lungs
asymptote:curve approach limit line
atom:particle element matter
attic:loft roof storage
attorney:lawyer legal counsel
attrition:staff leaving turnover quit
backlog:pending tasks work list
bacteria:germs microbes infection
baggage:luggage bags suitcase
bankruptcy:broke debt insolvent
baste:spoon juices roast moisten
bayesian:probability prior belief update
beneficiary:heir recipient inherit receive
bias:skew systematic error unfair
binomial:trials success coin probability
biopsy:tissue sample test cancer
blanch:boil briefly vegetables
bmi:weight height obesity
boarding pass:flight ticket seat gate
boiler:heating hot water
bond:debt investment fixed interest
bonus:extra pay reward
bookkeeping:accounts records expenses
braise:slow cook meat liquid
breaker:fuse power electric tripped
brine:salt water soak pickle
brokerage:investment account stocks trading
broth:stock soup liquid
budget:spending plan money limit
burnout:exhausted stress overwork tired
caffeine:coffee tea energy awake
calculus:derivative integral change math
calorie:energy food diet weight
capital gain:profit sale investment tax
caramelize:brown sugar onions sweet
carbohydrate:carbs sugar starch bread
cardiologist:heart doctor specialist
cashflow:money income spending
catalyst:speed reaction chemical
caulk:seal gap bath sealant
cavity:tooth decay hole filling
cholesterol:blood fat heart
chromosome:genes dna cell
chronic:ongoing lasting illness persistent
churn:customers leaving cancel
circumference:circle distance perimeter
classifier:predict category label model
clause:contract section term condition
coefficient:multiplier factor weight number
collateral:security loan pledge
combinatorics:counting arrangements choose ways
commission:sales pay fee percent
commute:travel work journey daily
compensation:pay salary damages
compliance:rules regulations legal follow
compost:food scraps garden soil
concussion:head injury knock brain
condensation:damp windows moisture
confidence interval:uncertainty range estimate error
confounder:hidden cause variable bias
constipation:bowel blocked toilet stool
consulate:embassy visa passport abroad
contract:agreement deal terms signed
contractor:freelancer builder hired worker
converge:approach settle limit
copyright:ownership rights copy author
correlation:relationship related association together
cosine:angle triangle similarity
covariance:vary together relationship
creditor:lender owed debt
currency:money exchange foreign cash
custody:children care divorce parent
customs:border declare duty import
deadline:due date time limit
declutter:tidy clear junk organize
deductible:insurance excess pay pocket
deduction:tax reduce expense subtract
deed:property ownership title document
defendant:accused sued court
deglaze:pan sauce wine scrape
dehydration:thirst water fluids dry
deliverable:output result project work
denominator:bottom fraction divide
density:mass volume heavy concentration
deposit:upfront payment money bank
depreciation:lose value asset wear
derivative:rate change slope
dermatologist:skin doctor specialist
descale:limescale clean kettle
detergent:soap laundry washing
determinant:matrix invertible scale
diabetes:blood sugar insulin
diagnosis:illness condition doctor finding
diameter:width circle size
distribution:spread shape probability values
diversify:spread risk investments
dividend:payout shares income stock
dna:genes genetic heredity
dosage:amount medicine dose pills
dough:bread pizza flour mix
drywall:wall plaster board
ecosystem:habitat species environment nature
eczema:itchy dry skin rash
eigenvalue:matrix scale direction vector
electron:particle charge negative atom
embedding:vector meaning similarity representation
emulsify:mix oil sauce blend
enzyme:protein reaction digest catalyst
equation:formula solve equal
equilibrium:balance stable steady
equity:ownership shares stake home
escrow:held money house purchase
estate:property inheritance death assets
etf:fund index shares investment
evaporation:liquid vapor dry water
eviction:removed tenant landlord kicked
evolution:species change selection adapt
excursion:trip tour outing
executor:estate death handle inheritance
expense:cost spending money
exponent:power raised squared
exponential:rapid growth doubling
extrapolate:predict extend trend estimate
factorial:product arrangements multiply count
fatigue:tired exhausted energy
faucet:tap sink water
ferment:culture pickle yeast sour
ferry:boat crossing ship
fertilizer:plant food feed garden
fever:temperature hot sick
foreclosure:lose house bank unpaid
fracture:broken bone crack
freelance:independent contract work clients
frequency:often rate count pitch
friction:resistance rubbing grip
furlough:unpaid leave temporary layoff
furnace:heater heating house
garnishment:wages withheld debt
gaussian:normal bell curve distribution
gene:dna inherited trait
gluten:wheat bread flour celiac
gravity:weight fall attraction force
gross:total pretax income
grout:tile gaps bathroom
gutter:roof rain drain leaves
half life:decay time radioactive
histogram:chart distribution bars counts
hostel:cheap lodging dorm stay
humidity:moisture damp air
hvac:heating cooling air conditioning
hypertension:high blood pressure
hypotenuse:longest side triangle
hypothesis:guess theory claim test
ibuprofen:painkiller pain swelling headache
indemnity:protection loss compensation cover
inertia:resist motion mass
inflammation:swelling pain red sore
inflation:prices rising cost living
influenza:flu fever sick virus
insomnia:sleep awake night
insulation:warm heat loss walls
insurance:cover policy protection claim
integral:area curve sum
invoice:bill payment charge client
ira:retirement savings account tax
isotope:atom variant neutrons radioactive
itinerary:trip plan schedule travel
jet lag:tired flight sleep timezone
jurisdiction:court authority region law
kanban:board tasks cards workflow
kinetic:motion energy moving
knead:dough work bread press
kpi:measure target performance goal
lactose:milk dairy intolerance
landlord:owner rent property
layoff:job loss fired cuts
layover:stop connection flight wait
lease:rent contract agreement apartment
ledger:accounts record transactions
legume:beans lentils peas
liability:debt responsible owe fault
license:permit permission rights terms
lien:claim property debt
likelihood:chance probability fit
liquidity:cash available sell quickly
litigation:lawsuit court sue
logarithm:log power scale exponent
marinate:soak flavor meat sauce
matrix:grid numbers rows columns
mean:average typical value
median:middle value average typical
meditation:calm mindfulness breathing relax
melatonin:sleep supplement hormone
mentor:coach guide advisor career
metabolism:burn energy calories body
migraine:headache pain head
mitosis:cell division split
mold:damp fungus mildew
molecule:atoms compound chemical
momentum:mass speed motion
mortgage:home loan house borrow
mulch:garden soil cover bark
myopia:nearsighted glasses vision eyes
nausea:sick queasy vomit stomach
nda:confidential secret agreement
negligence:careless fault harm
negotiate:bargain deal offer haggle
neural network:model learning ai layers
neuron:brain nerve cell
notary:witness signature certify document
numerator:top fraction number
okr:goals objectives targets quarter
onboarding:new hire training start
optometrist:eye doctor glasses test
orbit:circle planet path satellite
orthodontist:braces teeth straighten
orthogonal:perpendicular right angle independent
osmosis:water membrane diffusion
outlier:extreme unusual value anomaly
overdraft:negative balance bank fee
overfitting:memorize training model generalize
overtime:extra hours work pay
oxidation:rust oxygen reaction
passport:travel document id abroad
patent:invention protect idea rights
payroll:wages salary pay staff
payslip:salary statement wages stub
pediatrician:child doctor baby
pension:retirement income savings
percentile:rank percent cutoff distribution
perennial:plant returns yearly garden
permutation:order arrangement shuffle
ph:acid alkaline level
pharmacy:drugstore chemist medicine
photon:light particle energy
photosynthesis:plants sunlight energy leaves
physiotherapy:exercises injury rehab recovery
plaintiff:suing claimant court
plumbing:pipes water leak drain
poach:simmer gently egg water
polynomial:equation powers terms curve
portfolio:investments holdings work samples
postmortem:incident review lessons cause
posture:sitting back slouch
premium:insurance payment cost monthly
prescription:medicine doctor pills refill
prime:number divisible factor
principal:loan amount borrowed balance
probability:chance odds likely
probate:estate death court inheritance
probation:trial period new job
probiotic:gut bacteria digestion
procurement:buying purchasing suppliers
promotion:raise advance career level
protein:meat muscle nutrition
pto:vacation leave holiday days
quadratic:squared equation parabola
quantum:particle physics tiny
radiator:heater heating warm
radius:circle center distance
ratio:proportion fraction compare
receipt:proof purchase payment
reconcile:match accounts check balance
recruiter:hiring job headhunter
redundancy:layoff job loss spare
refinance:new loan lower rate
reflux:heartburn acid stomach
refund:money back return
reimburse:repay expenses money back
renovation:remodel repair house improve
reservation:booking table hotel
resign:quit leave job notice
resume:cv job application continue
retrospective:review lessons team meeting
revenue:income sales earnings
roadmap:plan future priorities timeline
roaming:phone data abroad charges
roi:return investment profit worth
roux:flour butter thicken sauce
royalty:payment author earnings rights
sabbatical:long break leave work
salary:pay wage income earn
sample:subset example data snapshot
saute:fry pan quick cook
scalar:single number value
sear:brown meat hot pan
severance:layoff pay package leaving
simmer:gentle boil low heat
sine:angle wave triangle
skew:lopsided asymmetric tail
solvent:dissolve liquid chemical
sourdough:bread starter bake
souvenir:gift keepsake trip
sprain:twisted ankle injury
sprint:work cycle weeks agile
stakeholder:people involved interested sponsor
standard deviation:spread variation average scatter
standup:daily meeting team update
stochastic:random chance probability
subpoena:court order summons testify
subscription:recurring monthly payment membership
supplement:vitamin pills nutrition
symptom:sign illness feeling
tenant:renter lodger occupant
theorem:proof rule math result
thermodynamics:heat energy temperature
thermostat:temperature heating control
thyroid:gland hormone neck metabolism
tinnitus:ringing ears noise
toll:road fee charge
torque:twist turning force
trademark:brand name logo protect
transpose:flip swap rows columns
utility:bills electricity gas water
vaccine:shot jab immunization
variance:spread variation difference
vat:sales tax purchase
vector:direction list numbers array
vegan:plant based diet food
velocity:speed direction fast
vendor:supplier seller provider
vertigo:dizzy spinning balance
vesting:shares stock earn schedule
visa:entry permit travel country
voltage:electric power volts
waiver:release rights exemption form
warranty:guarantee repair cover product
wavelength:light color wave distance
withholding:tax taken paycheck
yeast:bread rise baking
`;
