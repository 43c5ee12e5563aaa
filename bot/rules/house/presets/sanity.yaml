name: The Price in Sanity
credit: after Barbaric Frontier
about: |
  Save at minus the spell's level, or lose Sanity, and lose more for a higher spell. You start with five times your Wisdom, and at 0 you are lost. Give your Wisdom score, and as the stat save the number that your saving throw must reach.
  Ruling: Level 0 is free. The signs and the cure are the bot's own, and the GM says when a day is quiet enough to recover in.
score: Sanity lost
stats:
  save: ask
  wisdom: ask
counters: [rested]
unlisted: [rested]
figures:
  Sanity left: max(limit - score, 0)
dials:
  penalty: level  # What comes off the saving throw
  cost: d4 if level <= 3 else d6 if level <= 6 else d8  # Sanity lost on a failure
  limit: 5 * wisdom  # The point of no return
  relief: 1  # What a day of rest gives back
end: score >= limit
cast:
  - if: level > 0
    then:
      - roll: d20 - penalty
        as: throw
        at_least: save
        failed:
          - gain: cost
    else:
      - say: A spell of level 0 costs nothing.
dawn:
  - set:
      rested: 0
actions:
  recover:
    - if: rested
      then:
        - refuse: You have rested today already.
    - lose: relief
    - set:
        rested: 1
thresholds:
  - at: limit / 4
    effect: You sleep badly, and count things without meaning to
  - at: limit / 2
    effect: You answer questions that nobody has asked aloud
  - at: limit * 3 / 4
    effect: You are no longer sure which of your companions are real
