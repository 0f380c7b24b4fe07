/**
 * People seldom ask in the words that they wrote. Each group holds English words for one idea, and
 * a stem can be in only one.
 */
export const SYNONYMS = `
delete remove drop erase discard wipe clear purge rid clean strip prune destroy
create make generate build produce construct
define declare
add insert append attach include
change modify edit alter update adjust amend tweak
show display print view see list output inspect look reveal preview
find search lookup grep discover
check test verify validate confirm determine detect tell
start begin launch open
stop end quit exit kill cancel abort close halt finish
run execute invoke call trigger
undo revert restore reset rollback recover
restart reboot reload refresh
copy duplicate clone repeat
move relocate shift transfer
switch swap toggle jump exchange navigate
reverse flip invert backwards opposite inverse
join combine merge concatenate
split divide separate break
convert turn transform cast
compute calculate
sum total aggregate
average mean
compare diff comparison
choose select pick choice
ignore skip exclude omit
prevent avoid block forbid
allow permit enable
limit restrict constrain maximum max
require mandatory enforce force
hide suppress silence disable quiet
keep preserve retain persist remember
save store write
read load import fetch retrieve
send pass give provide supply
backup dump export
replace substitute override overwrite
sort order rank arrange
loop iterate enumerate
wait sleep pause delay
fix repair solve resolve correct
install setup
wrap surround enclose
contain hold
buy purchase
cost price fee
count many number
size big large length long huge space
wide width
short brief abbreviated small shorthand concise
fast faster fastest quick quicker quickest quickly speed performance slow
latest last recent newest lately
previous prior earlier old older past
first earliest initial oldest
next following later
current present active
new fresh newer
multiple several few
single individual
every entire whole global full everything
part partial portion piece subset section
specific particular certain given
different another alternative
temporary temp scratch
automatic auto
random arbitrary shuffle
empty blank null nil missing undefined none nothing
unique distinct
equal identical match equivalent
inside within inner nested
outside outer external
pretty prettier readable nice nicer
color colour highlight
error failure fail exception bug problem crash wrong mistake
warning alert notice
folder directory dir
path location
root top base
row record entry
column field attribute property
item element member
type kind category
text string
character letter char
uppercase capital caps
whitespace indentation
name label title rename
message description comment
option flag argument parameter arg param
variable var
environment env
setting configuration config preference
default fallback
shortcut alias binding hotkey keybinding keyboard
terminal shell console cli bash
database db
query statement
function method procedure
package library dependency module
plugin extension addon
app application program project
repository repo
history log
version release upgrade
time date timestamp datetime clock day
duration interval period span
user role account
permission privilege access
password credentials login
secure encrypt
machine laptop
website site web
link url
documentation docs manual help
information info detail
picture image photo
film movie video
meeting appointment
task todo chore
goal aim objective
trip journey travel
holiday vacation
car vehicle
house home apartment
doctor physician
medicine medication drug
ill sick disease
exercise workout
food meal dish
child kid
job career
salary wage income
bill invoice
customer client
colleague coworker
`;
