"""Words for players that leave pbem inside emails, modules and spreadsheets.

No front end is there to word them when they are read, so these alone name commands outside `pbem.cli`.
"""

TURN_EMAIL = """\
{sender} has sent you the next file in your match of {game}.

Save the attachment, open pbem, and drop it on the page. Or run:

    pbem receive {filename}

If pbem is set up with your mail account, `pbem sync` fetches it for you. Only the two of you can read it.
"""

_INTRODUCTION = """\
{sender} invites you to play {game} by email.

The match is played with pbem, a free program for Windows, macOS and Linux. You each run it on your own \
computer, move your counters in your browser or in VASSAL, and email each other small files like this one. \
It checks moves against the rules that it knows, and rolls dice that neither of you can foresee or alter. \
There is no server and nothing to sign up for. The file is only data: it cannot run anything.

To begin:

1. Ask {sender} for pbem. For Windows it is pbem-windows.zip, which you unzip; nothing else is needed. On a \
Mac or Linux, install it as its README says.

2. Double-click "Open pbem" in that folder, or run `pbem open`. A page opens in your browser, and asks \
for your name and your email address. Give {address}.

"""

_AFTERWARDS = """\
You are shown the scenario, your side and all the terms. Nothing is signed until you accept.

4. Accept, and email back the answer that pbem makes. The page says what to do from then on.

To decline, do nothing.
"""

INVITATION_EMAIL = f"""\
{_INTRODUCTION}3. Save the attachment, and drop it on that page. {_AFTERWARDS}
If you prefer commands, these are the same steps:

    pbem init --name "Your name" --email {{address}}
    pbem receive {{filename}}
    pbem receive {{filename}} --accept
    pbem send
"""

PASTED_INVITATION = f"{_INTRODUCTION}3. Copy all of this message, and paste it on that page. {_AFTERWARDS}"

PASTED_TURN_EMAIL = """\
{sender} has sent you the next file in your match of {game}.

Copy all of this message, open pbem, and paste it anywhere on the page; or into `pbem receive -`.
"""

REMINDER_EMAIL = """\
{news}

If you have sent it, it has not reached me: choose "Send again" under More, or run `pbem resend`. If you \
need more time, please tell me.

{sender}
"""

CHECK_EMAIL = """\
You sent this with `pbem mail check`. Delete it at will.

    {words} starts a turn, so pbem searches for it.
"""

MODULE_HELP = """\
<h2>A turn by email</h2>
<ol>
<li><tt>pbem receive</tt> names a file. Open it with <b>File &gt; Load Game or Log</b>, and press
<b>Page Down</b> until you have seen the whole of your opponent's turn.</li>
<li>Choose <b>File &gt; Begin Logfile</b>, play, and choose <b>File &gt; End Logfile</b>.</li>
<li>Run <tt>pbem play FILE.vlog</tt>, and then <tt>pbem send</tt>.</li>
</ol>
<h2>Giving orders</h2>
<ul>
<li><b>Drag</b> a counter or a stack to set it up, bring it on, move, retreat or advance. It takes the
cheapest legal path. To choose one, drop it on the way and drag it on. <b>Undo</b> takes a drop back.</li>
<li>For an order with a target, first right-click an enemy counter and choose <b>Mark as target</b>, or drag
the Target marker from <b>Counters</b> to an empty place. Then select your counters and right-click.</li>
<li>VASSAL checks nothing. <tt>pbem play</tt> does, and keeps all that is legal.</li>
<li>The toolbar shows the phase, and says <b>STOP</b> when dice or your opponent come next.</li>
<li>What you type in the chat while logging goes to your opponent.</li>
<li>Dice come from the exchange of files. Those on the toolbar never count.</li>
<li>Reinforcements and eliminated units are under <b>Off the map</b>.</li>
</ul>
"""

FOREIGN_CAUTION = (
    "The game's rules are NOT checked. Pieces masked or hidden inside VASSAL are NOT kept secret: "
    "for that, use `pbem seal`."
)

MORE_CHANGES = "There are {number:,} more, which `pbem inspect` lists."

CHECK_VALUES = "To see what your values change: pbem pack check GAME --values THIS-FOLDER"
COPY_UNIT_ID = "Copy its id from `pbem pack new --from`."


DESKTOP_OPENS, DESKTOP_WATCHES = ("open", "--desktop"), ("watch", "--desktop")
"""What launchers run, with the home after it. Those that players have made must go on working."""
