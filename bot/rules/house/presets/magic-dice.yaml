name: Magic Dice
credit: after the GLOG, Arnold Kemp's Goblin Laws of Gaming
about: |
  Invest as many d6s in a spell as you dare, and give that number as its level. A die that shows 4 or more is spent until dawn. A pair is a mishap, three alike are a doom, and the third doom is the end.
  Ruling: Three alike are not a mishap as well. The cure is the bot's own, and the GM says when a quest has earned it.
  Stand-in: The mishaps and the dooms are model-written.
score: Dooms
pool: Dice spent
level: Dice
spells: none
stats:
  magic_dice: ask
figures:
  Dice left: max(magic_dice - pool, 0)
dials:
  spent_from: 4  # The lowest face that is spent until dawn
  mishap_at: 2  # How many alike are a mishap
  doom_at: 3  # How many alike are a doom
  limit: 3  # The doom that is the end
cap: limit
end: score >= limit
cast:
  - if: level < 1
    then:
      - refuse: Invest at least one die, as the level.
  - if: level > magic_dice - pool
    then:
      - refuse: You have only {max(magic_dice - pool, 0)} to invest until dawn.
  - roll: (level)d6
    as: magic
  - set:
      pool: pool + count(magic, spent_from, 6)
  - if: match(magic) >= doom_at
    then:
      - say: The dice agree, and a doom falls.
      - gain: 1
      - mark: dooms
        row: 3 if score >= limit else min(score, 2)
    else:
      - if: match(magic) >= mishap_at
        then:
          - say: A pair brings a mishap. You have {magic_dice - pool} of {magic_dice} dice left until dawn.
          - show: mishaps
        else:
          - say: The spell goes as planned. You have {magic_dice - pool} of {magic_dice} dice left until dawn.
dawn:
  - set:
      pool: 0
actions:
  quest:
    - if: score = 0
      then:
        - refuse: There is no doom to escape.
    - lose: 1
    - unmark: 1
format: 2
tables:
  mishaps:
    - Backwash: The spell leaves by way of your nose. Take [[1d6]] damage.
    - Hiccups: For ten minutes you hiccup sparks, and cannot whisper or hide.
    - Sulk: The spell will not come out again until you have apologised to it in front of witnesses.
    - Dazzled: You see only the spell's true shape for [[1d6]] rounds. It has more legs than you expected.
    - Wide: The spell also catches the nearest thing that you would rather it had not.
    - Butter Fingers: Whatever you hold leaps ten feet away, and tries to keep going.
    - Thunderclap: Everything within a mile knows that a wizard is here.
    - Scrambled: For an hour your words come out in alphabetical order.
    - Ravenous: The spell takes its fee from your stomach. Eat a day's food now, or faint.
    - Moult: All of your hair falls out, and crawls off to find a better wizard.
    - Lead Bones: You weigh as much as an ox for [[1d6]] rounds. Consider the floor.
    - Stowaway: A small, stupid spell slips out behind the first, and follows you about, breaking crockery.
  dooms:
    - The Knock: For a day you are not quite here. You cast no shadow and can lift nothing, and something learns your name.
    - The Door Ajar: Each night your spells get out and walk about in your body. You wake in strange places, with strange debts.
    - The House Taken: The spells keep the body. What is left of you is a voice in the margin of your own book.
