/** Terms of computing, with plain words for each. */
export const COMPUTING = `
2fa:second factor code login
abstract:base class interface unimplemented
accessibility:screen reader disabled blind
accessor:getter read property method
accordion:expand collapse sections
acid:transaction guarantee consistent reliable
acl:access list permissions rules
aes:encryption cipher key
aggregate:sum total group summarize
ajax:background request fetch page
algorithm:method steps procedure solve
alias:shortcut nickname short name
align:position center line arrange
allocate:reserve memory space
allowlist:permitted approved trusted whitelist
alter:change modify table column
amend:change edit fix last
ancestor:parent earlier commit history
anchor:link jump position
animation:move motion effect transition
annotate:author line note label
annotation:type hint label metadata
anonymize:hide identity remove personal
anonymous:unnamed inline function nameless
antivirus:malware scan protection virus
api:interface service endpoint call
api key:secret token access credential
append:add end attach list
apt:install package ubuntu debian
archive:zip compressed bundle old
argument:parameter input value pass
aria:accessibility screen reader label
arity:number arguments parameters count
array:list items elements collection
artifact:build output file package
ascii:plain text characters codes
assert:check verify expect test
asset:image file resource property
assign:set store value variable
async:background wait concurrent nonblocking
asynchronous:background wait later parallel
atomic:indivisible safe single operation
attribute:property field value setting
audit:review check trail inspection
authenticate:login sign verify identity
authenticator:login code app phone
author:writer person name creator
authorize:permission allow access rights
autocomplete:suggest finish tab typing
autoincrement:automatic id counter number
autoscaling:grow capacity servers automatically
avatar:profile picture user image
await:wait result async promise
awk:columns fields text extract
aws:amazon cloud hosting
backdoor:hidden secret access
backend:server side service
backfill:fill populate existing old
backoff:retry wait delay increasing
backport:apply fix older version
backtrace:error calls stack crash
backup:copy save restore protect
bandwidth:speed capacity data network
bare repository:server remote storage git
base64:encode binary text
baseline:starting point reference compare
bash:shell script terminal command
bashrc:shell startup settings config
batch:group bulk many chunks
bcrypt:password hash store
bearer:token header authorization
benchmark:measure speed performance compare
binary:bits raw executable base
bind:attach connect tie link
biometric:fingerprint face unlock
bisect:find commit broke bug
bitwise:bits binary flags mask
blame:author changed line history
blob:binary data file large
blocklist:banned denied blocked blacklist
blur:fuzzy unfocus leave field
boilerplate:template starter repetitive code
bom:byte order mark encoding
boolean:true false flag logical
boot:start startup power computer
border:outline edge line frame
borrow checker:ownership reference lifetime rust
botnet:infected computers attack network
bottleneck:slow performance limit cause
branch:separate line work version
breach:leak hack stolen data
breadcrumb:navigation trail path links
breakpoint:pause stop debug line
broker:message queue middleman agent
browser:web chrome firefox safari
brute force:guess passwords try attack
bucket:cloud storage files s3
buffer:temporary memory storage area
bug:error problem defect broken
build:compile make package
bulk:many mass batch large
bump:increase update version
bundler:package combine dependencies build
byte:size data binary raw
cache:store temporary faster reuse
callback:function handler called later
camelcase:naming capital letters style
canvas:draw graphics image
capitalize:uppercase first letter
captcha:robot human check bot
cardinality:distinct count unique values
carousel:slideshow slider rotating images
cascade:delete related children automatically
case insensitive:ignore capitals upper lower
cast:convert change type
cdn:content delivery edge cache
ceiling:round upward whole number
certificate:https ssl tls trust
changelog:changes history release notes
changeset:commit changes group revision
char:character letter symbol
charset:encoding characters text
checkbox:tick box toggle option
checkout:switch branch restore files
checksum:verify integrity hash file
cherry pick:copy single commit branch
chmod:change permissions file executable
chown:change owner file
ci:automated build tests pipeline
cipher:encryption code algorithm
clamp:limit range minimum maximum
class:object type blueprint
clean:remove untracked files tidy
cli:command line terminal tool
clickjacking:hidden frame trick click
client:caller app user customer
clipboard:copy paste
clone:copy download repository
closure:function capture variable remember
cluster:group servers machines nodes
coalesce:null default fallback first
code review:feedback approve check changes
codec:video audio format encode
codeowners:reviewers responsible files approval
coerce:convert type automatic implicit
collaborator:teammate access member contributor
collapse:hide fold shrink close
collation:sort order case compare
column:field attribute table
comment:note remark explain code
commit:save record changes
compare:equal difference check
compile:build translate source code
compiler:build translate code program
component:widget part reusable piece
compose:combine chain functions together
composite:multiple columns combined key
comprehension:build list loop inline
compress:shrink smaller zip size
compromise:hacked stolen exposed
concatenate:join combine strings together
concurrency:parallel simultaneous threads time
conditional:branch test check choose
configure:setup settings options
conflict:clash merge competing changes
connection pool:reuse database limit
console:terminal output log screen
constant:fixed value unchanging variable
constraint:rule restriction enforce check
constructor:create object initialize new
container:docker isolated app image
context manager:cleanup resource open close
contributor:author developer person
cookie:browser session store tracking
core dump:crash memory file debug
coroutine:async pause resume function
cors:cross origin browser blocked
coverage:tested lines percent untested
cpu:processor cores load
crash:fail die stop broken
credential:password login username secret
crlf:windows line endings newline
cron:schedule recurring job automatically
crop:cut trim image
crud:create read update delete
cryptography:encryption secret codes keys
csp:content policy scripts block
csrf:forged request form token
css:style appearance layout design
csv:spreadsheet comma separated data
cte:named temporary subquery query
curl:request download url http
curry:partial function arguments
cursor:position pointer caret rows
cve:vulnerability security flaw advisory
daemon:background service process
dark mode:theme night colors black
dashboard:overview charts panel summary
database:data store tables db
datetime:date time timestamp
ddl:create alter table schema
ddos:flood attack traffic overload
deadlock:stuck hang lock waiting
debounce:delay wait typing limit
debug:troubleshoot fix find problem
debugger:step inspect pause code
decimal:number point fraction digits
declare:define create variable
decode:convert read unscramble text
decorator:wrap function modify behavior
decrement:decrease subtract lower count
decrypt:unlock decode read secret
deduplicate:remove duplicates repeated unique
default:fallback preset standard initial
defer:delay later postpone cleanup
delegate:forward pass hand call
delete:remove erase drop
delimiter:separator split comma character
denormalize:duplicate data faster reads
dependency:library package required needs
dependency injection:pass provide service wiring
deploy:release publish ship production
deprecate:obsolete old outdated removed
deque:queue double ended list
deserialize:parse load read object
destructor:cleanup destroy free object
destructure:unpack extract pull values
detached:head branch disconnected background
devtools:browser inspect debug console
dhcp:automatic ip address assign
diagnose:troubleshoot find cause problem
dialog:popup window box prompt
dict:dictionary map key value
dictionary:map key value lookup
diff:difference compare changes
digit:number numeral character
directory:folder path location
dirty:uncommitted modified unsaved changes
disable:deactivate turn block inactive
discard:throw away undo changes
disk:drive storage space
dispatch:send call trigger route
distinct:unique different duplicates remove
diverge:split differ branches apart
dns:domain name lookup address
docker:container image run isolated
dom:page elements html tree
domain:website name address
dotfile:hidden config settings file
downgrade:older previous version revert
downstream:dependent consumer later fork
downtime:outage unavailable offline
draft:unfinished early version unpublished
driver:hardware device software support
drop:delete remove destroy table
dropdown:menu select list options
dry run:preview simulate test pretend
dst:daylight saving clocks change
dump:export backup save file
duplicate:copy repeated twice
duration:length time elapsed long
e2e:browser full test flow
echo:print output display
edge case:unusual rare boundary input
editor:write edit text code
elasticsearch:search engine index text
element:item entry member tag
ellipsis:dots truncate long text
emacs:text editor
embed:insert include inside page
emoji:smiley symbol icon character
empty:blank nothing missing
emulator:simulate virtual device phone
encapsulation:hide private internal details
encode:convert format characters represent
encrypt:scramble protect secret secure
endpoint:url api address route
entropy:randomness strength disorder
enum:named constants choices options
environment variable:setting env config shell
epoch:unix time seconds timestamp
escalation:gain admin privileges raise
escape:special characters quote backslash
ethernet:wired cable network
etl:load transform data pipeline
evaluate:run compute execute expression
event:action click trigger happen
exception:error failure throw problem
executable:program binary run file
execute:run start launch
exif:photo metadata camera location
exit code:status success failure return
expire:end lapse invalid timeout
explain:query plan slow analyze
exploit:attack hack flaw abuse
export:save output download extract
expression:formula code value
extension:file type suffix plugin
extract:pull unpack unzip take
factory:create build objects generate
failover:backup switch standby outage
fast forward:merge linear catch branch
favicon:tab icon site logo
feature flag:toggle switch enable rollout
fetch:download retrieve request remote
ffmpeg:convert video audio
field:column property input value
filesystem:disk files storage format
filter:select keep exclude matching
finder:mac file browser folders
fingerprint:identify key hash identity
firewall:block traffic ports network
fixture:test data setup sample
fixup:correct earlier commit combine
flag:option switch setting argument
flaky:unreliable intermittent random failing
flatten:nested list single level
flexbox:layout align row center
float:decimal number fraction point
floor:round downward whole number
focus:active selected input keyboard
fold:reduce accumulate combine list
font:typeface text letters style
footer:bottom page section
force push:overwrite remote history
foreground:front active resume job
foreign key:reference link related table
fork:copy repository split process
form:input fields submit
format:layout display style type
formatter:style tidy indent code
frontend:client browser interface ui
ftp:transfer upload files server
full text:search words documents match
function:method routine procedure call
fuzz:random input test crash
garbage collection:memory free cleanup unused
gateway:router entry proxy network
gdpr:privacy personal data law
generator:lazy yield produce sequence
generic:type parameter template reusable
getter:read property value method
gif:animated image picture
gist:snippet share paste code
git:version control repository history
github:repository hosting remote code
gitignore:ignore exclude files untracked
gitlab:repository hosting pipeline code
glob:wildcard pattern match filenames
global:shared everywhere variable wide
goroutine:thread concurrent background parallel
gpg:encrypt sign key pgp
gradient:color fade blend slope
grant:give permission access allow
graphql:api query schema
grep:search find text files
grid:layout rows columns
grpc:remote call service api
gzip:compress shrink zip file
handler:function respond event callback
handshake:connection setup negotiate
hang:freeze stuck unresponsive
harden:secure lock protect tighten
hash:digest fingerprint checksum dictionary
hashmap:dictionary key value lookup
head:current latest commit first
header:request metadata top title
health check:alive status monitor ping
heap:memory allocation priority queue
heredoc:multiline string text input
hexadecimal:hex base sixteen number
history:past previous log earlier
hmac:signature verify message secret
homebrew:mac install package brew
hook:trigger script automatically event
host:server machine computer
hostname:computer machine name server
hot reload:refresh automatically changes live
hotfix:urgent quick fix production
hover:mouse pointer cursor
href:link url address
html:web page markup tags
http:web request protocol
https:secure encrypted web connection
hunk:chunk part change piece
hydration:server rendered interactive client
i18n:translation languages international locale
iam:permissions roles users access
icon:symbol small picture image
ide:code editor development
idempotent:repeat safe result twice
iframe:embed page inside frame
immutable:unchangeable constant frozen readonly
impersonate:pretend act user identity
import:load include bring module
increment:increase add count bump
indent:spaces tabs shift align
index:position lookup speed search
ingress:incoming traffic route entry
inheritance:parent child class extend
initialize:setup start create first
injection:attack malicious input sql
insert:add new row record
inspect:examine view look details
install:setup add download package
instance:object copy server machine
instantiate:create new object
integer:whole number int
integration test:components together whole system
interface:contract methods type api
interpolate:insert variable string estimate
interpreter:run script language
interval:period gap time frequency
introspection:inspect examine object runtime
invoke:call run trigger
ip:address network internet
iso8601:date time format standard
isolation:transaction concurrent separate visibility
issue:ticket bug problem report
iterate:loop repeat step items
iterator:loop next items sequence
javascript:js browser script language
join:combine tables match related
jpeg:photo image picture jpg
json:data format object text
jsonb:json column document postgres
jsx:react markup template html
jwt:token login signed session
kafka:message stream queue events
kernel:operating system core linux
keybinding:shortcut keyboard key hotkey
keychain:password store saved secrets
keylogger:record typing spy keystrokes
kill:stop end terminate process
kubernetes:containers cluster orchestration k8s
lambda:anonymous inline function short
lan:local home network
latency:delay slow lag response
latex:typeset math equations document
layout:arrangement position design structure
lazy:delayed demand needed later
ldap:directory users login accounts
leak:memory growing lost exposed
legacy:old outdated existing code
lfs:large files binary storage
library:package module dependency
limit:maximum cap restrict first
linked list:nodes chain pointer sequence
linker:build combine library symbols
lint:check style code warnings
linux:operating system unix ubuntu
listener:event handler watch respond
literal:exact fixed value written
load balancer:distribute traffic spread servers
locale:language region format country
localhost:local machine computer loopback
localstorage:browser save persist data
lock:block exclusive hold wait
lockfile:pinned versions dependencies exact
lockout:blocked account failed attempts
log:record output messages history
lookup:find search retrieve key
loop:repeat iterate cycle
lowercase:small letters case
ls:list files folder
macos:mac apple operating system
macro:expand code generate record
maintainer:owner project manager responsible
makefile:build tasks targets commands
malware:virus malicious infected software
manpage:manual help documentation command
map:transform apply item dictionary
margin:space outside gap profit
markdown:text formatting notes markup
master:main default primary branch
matcher:expect check assertion test
materialized:stored cached view precomputed
media query:responsive screen size width
memoize:cache remember result function
mercurial:version control repository
merge:combine join branches together
merge request:review propose changes branch
metadata:information details properties tags
metaprogramming:generate code dynamic runtime
method:function call object
metric:measure number statistic monitor
mfa:multi factor login code
microservice:small separate service architecture
middleware:request handler layer intercept
migration:schema change database move
milestone:goal target stage deadline
millisecond:time fraction second ms
mime:content type file format
minify:shrink compress smaller code
mirror:copy duplicate sync backup
mitm:intercept eavesdrop traffic attack
mixin:share reuse methods module
mkdir:create make folder
mock:fake pretend test replace
modal:popup dialog overlay window
module:file library package import
modulo:remainder division divisible
monad:chain wrap context functional
mongodb:document database nosql
monitor:watch track alert screen
monkeypatch:replace override method runtime
monorepo:single repository many projects
mount:attach drive disk connect
multiline:several lines text block
mutable:changeable modify editable
mutate:change modify alter place
mutex:lock thread exclusive shared
mysql:database sql relational
namespace:group names prefix scope
nan:invalid missing number
nat:router address translation private
navbar:menu navigation top bar
negate:opposite invert flip reverse
nested:inside inner deep levels
newline:line break ending return
nginx:web server proxy
nil:null nothing empty missing
node:machine server javascript item
nonce:random single number
normalize:standardize consistent scale tables
nosql:document database schemaless
npm:node javascript package install
null:empty missing nothing blank
nullable:optional empty missing column
oauth:login authorize token access
obfuscate:hide disguise scramble unreadable
observer:subscribe listen notify change
ocr:scan text image recognize
octal:base eight number permissions
offset:skip position shift start
opacity:transparent fade visible
operator:symbol sign
optimize:faster speed improve performance
optional:maybe missing absent nullable
origin:remote repository source server
orm:database objects models mapping
orphan:parentless abandoned leftover unreferenced
otp:temporary code password login
outage:offline failure unavailable incident
overflow:exceed limit large spill
overlay:cover layer top popup
overload:name different arguments
override:replace redefine change default
package:library module install bundle
packet:network data traffic
padding:space inside gap fill
pager:scroll output page view
paginate:pages split results next
pane:split window section panel
parallel:simultaneous time concurrent
parameter:argument input option setting
parquet:columnar data file format
parse:read interpret extract convert
partition:split divide table disk
passkey:passwordless login fingerprint key
passphrase:password words secret key
patch:fix change diff update
path:location folder file address
pattern matching:case shape unpack
payload:body data content request
pdf:document file print
pentest:security test attack assessment
permission:access rights allow denied
persist:save store keep permanent
phishing:scam fake email steal
pickaxe:search history string commits
pid:process id number
pii:personal data private information
pin:lock fix version
ping:reachable check connection test
pip:python package install
pipe:chain pass output commands
pivot:rows columns reshape summary
placeholder:hint temporary dummy text
plaintext:unencrypted readable clear text
plugin:extension addon extra
png:image picture transparent
pod:container kubernetes instance
pointer:address memory reference
poll:check repeatedly interval snapshot
polyfill:older browser support fallback
polymorphism:different types interface
pop:remove last item take
port:number connection listen network
postgres:database sql postgresql
powershell:windows shell script command
pr:pull request review changes
precision:digits decimal places accuracy
precommit:check hook automatically commit
predicate:condition test true false
prefix:start beginning front
prepend:add beginning front start
primary key:unique id identifier row
primitive:basic simple type value
private:hidden internal secret access
privilege:rights permission access admin
process:running program task
production:live real environment
profiler:measure slow performance time
promise:async future result wait
prompt:command line ask input
prop:property pass component input
propagation:bubble event parent spread
protocol:rules communication standard
provision:create setup servers resources
proxy:forward intermediary relay traffic
prune:remove clean old unused
psql:postgres database command line
public key:share encrypt keypair ssh
pull:download update latest changes
pull request:review propose changes merge
push:upload send publish add
query:search ask select request
queue:line waiting order jobs
race condition:timing bug threads order
ram:memory computer usage
random:chance arbitrary pick shuffle
range:sequence span interval numbers
rank:order position top score
ransomware:locked files extortion virus
rate limit:throttle requests cap quota
rbac:roles permissions access control
react:components ui frontend javascript
rebase:move replay commits rewrite
reboot:restart computer
record:row entry item
recursion:function calls repeat nested
recursive:subfolders nested deep repeat
redact:hide remove sensitive mask
redirect:send forward output url
redis:cache key value store
reduce:accumulate combine total sum
refactor:restructure clean rewrite code
reflection:inspect type runtime dynamic
reflog:recover lost commits history
refspec:branch mapping remote reference
regex:pattern match search text
registry:windows settings packages images
regression:broke bug fit predict
relation:table link association
release:version publish ship launch
remote:server distant repository elsewhere
render:draw display show output
repl:interactive console prompt shell
replica:copy secondary standby database
replication:copy sync servers data
repository:repo project code folder
reproduce:repeat recreate trigger bug
request:call ask fetch send
reset:undo restore clear start
resolution:size pixels quality sharpness
response:reply answer result
responsive:mobile screen size adapt
restore:recover undo bring back
retry:repeat attempt failure try
reverse:backwards flip opposite order
revert:undo reverse back change
revision:version commit change
revoke:cancel remove access invalidate
reword:edit change commit message
rollback:undo revert cancel transaction
root:admin superuser top folder
rotate:replace renew keys logs
round:nearest decimal places approximate
route:url path page navigation
router:wifi network internet box
row:record entry line
rsa:key encryption public private
rsync:copy sync files backup
runtime:running execution environment duration
s3:storage bucket files amazon
salt:random password hash seasoning
sandbox:isolated safe test environment
sanitize:clean input escape safe
savepoint:partial undo transaction checkpoint
scaffold:generate starter template skeleton
schema:structure tables layout definition
scope:visibility variable access local
scp:copy files remote server
screenshot:capture screen picture image
script:program automate commands
scroll:move page swipe
secret:password key token confidential
sed:replace substitute text edit
seed:initial sample data random
segfault:crash memory invalid access
select:choose pick query retrieve
selector:match target element css
semaphore:limit concurrent lock counter
semver:version number major minor
seo:search ranking google visibility
sequence:counter series order numbers
serialize:convert save object json
server:machine host backend
serverless:cloud function lambda hosting
session:login logged user state
setter:write change property method
sha:commit hash id checksum
shallow:partial copy depth top
shard:split distribute data servers
shebang:script first line interpreter
shell:terminal command line
shortcut:hotkey keys quick keyboard
shuffle:random order mix
sidebar:side panel menu
signal:interrupt stop process notify
signature:sign verify authentic proof
singleton:single instance shared global
slice:part portion subset list
slug:url friendly name title
smtp:send email mail server
snapshot:saved copy state backup
socket:connection network port
sort:order arrange rank alphabetical
source map:original code debug minified
sparse:partial subset mostly empty
spec:test specification requirements
spinner:loading indicator wait
split:separate divide break pieces
spoof:fake forge pretend
spread:expand unpack copy merge
spreadsheet:excel table cells sheet
spy:watch calls mock test
sql:database query language
sqlite:embedded file database local
squash:combine merge commits single
ssh:remote login server connect
ssl:secure certificate https encryption
sso:single login company account
stack:pile push pop calls
stack trace:error calls crash line
stage:add prepare commit changes
staging:test environment preview preproduction
stash:save aside temporary changes
state:data status current value
static:fixed class level unchanging
stderr:error output stream
stdin:input read stream pipe
stdout:output print stream
sticky:fixed stay top scroll
stored procedure:database function saved routine
strftime:format date time string
string:text characters words
strip:remove trim whitespace
struct:record fields structure object
stub:fake placeholder test replace
stylesheet:css styles appearance
subclass:child derived inherit extend
submodule:nested repository inside dependency
subnet:network range addresses
subquery:nested inner query
substitute:replace swap change
substring:part text portion contains
sudo:admin root privileges run
suffix:end ending extension
suite:group tests collection
superclass:parent base class
suppress:silence hide ignore warning
suspend:pause sleep stop
svg:vector image graphic icon
svn:subversion version control
swap:exchange switch trade memory
symlink:link shortcut file pointer
sync:update match copy consistent
syntax:grammar notation write form
systemd:service startup manage linux
table:rows columns data grid
tag:label mark version release
tail:last lines end follow
tar:archive bundle compress extract
tcp:connection network protocol
teardown:cleanup finish test reset
template:pattern layout reusable starter
terminal:command line console shell
ternary:conditional inline short choose
terraform:infrastructure cloud provision code
theme:colors appearance look style
thread:parallel concurrent background worker
throttle:limit slow rate restrict
throughput:rate speed capacity volume
thumbnail:small preview image
timeout:wait limit expire slow
timestamp:date time moment recorded
timezone:local time offset region
tls:secure encryption certificate https
tmux:terminal split sessions windows
toast:notification popup message brief
toggle:switch flip turn enable
token:key access login credential
tokenize:split words pieces text
toml:config settings file format
tooltip:hint hover popup text
traceback:error stack crash exception
trait:interface shared behavior methods
transaction:atomic commit group changes
transpile:convert compile code older
traverse:walk visit tree nodes
trigger:automatically fire event cause
trim:remove spaces ends cut
truncate:cut shorten empty clear
trunk:main branch mainline
truthy:true boolean condition counts
tunnel:forward port connection remote
tuple:pair group fixed list
typescript:typed javascript types
undefined:missing unset value unknown
unicode:characters symbols encoding international
uninstall:remove delete program
union:combine merge results sets
unique:distinct different duplicates single
unit test:check function small isolated
unstage:remove undo add staged
untracked:new files unadded unknown
upgrade:update newer latest version
uppercase:capital letters caps
upsert:insert update existing row
upstream:original source remote parent
uptime:running time availability
url:link address web
utc:universal time zone gmt
utf8:encoding unicode characters text
uuid:unique id identifier random
vacuum:reclaim space cleanup database
varchar:text string column length
variable:value name store
variadic:variable number arguments many
vault:secrets store passwords safe
verbose:detailed output logging extra
view:saved query display show
viewport:visible screen area window
vim:text editor neovim
virtualenv:isolated python environment packages
vm:virtual machine guest computer
volume:storage disk sound loudness
vpn:private network tunnel remote
vscode:code editor ide
vulnerability:security hole flaw weakness
webhook:callback notify event url
websocket:realtime live connection push
whitespace:spaces tabs blank
widget:control component element
wifi:wireless internet network
wildcard:pattern match star asterisk
window function:running total rank rows
workaround:temporary fix hack bypass
worktree:multiple checkout branches directory
xargs:pass arguments list command
xml:markup tags data format
xss:script injection attack browser
yaml:config settings file format
yank:copy text paste
yield:produce return generator interest
zip:compress archive pair combine
zsh:shell terminal command
`;
