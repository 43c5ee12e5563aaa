name: Lost Spells
credit: after Shadowdark, by Kelsey Dionne of The Arcane Library
about: |
  Roll d20 + bonus against 10 + the spell's tier. If you fail, the spell is lost until dawn. Give priest 1 for a priest.
  On a natural 1 a wizard also has a mishap, which is worse at higher tiers. A priest's spell is revoked instead, until they have taken the action penance for it and then rested.
  Ruling: Dawn stands for a rest, and the GM says what a penance costs. Critical failures are only counted, and no number of them is the end. Checks to keep focus are plain rolls, since they lose no spell.
  Stand-in: The three tables of mishaps are model-written.
score: Critical failures
level: Tier
stats:
  bonus: ask
  priest: 0
spell_counters: [lost_today, revoked]
dials:
  dc: 10 + level  # What the check must reach
  fumble_on: 1  # The highest face that is a critical failure
  critical_on: 20  # The lowest face that is a critical success
cures: []
cast:
  - if: revoked
    then:
      - refuse: "{spell} is revoked until you do penance for it."
  - if: lost_today
    then:
      - refuse: "{spell} is lost until dawn."
  - roll: d20 + bonus
    as: check
    at_least: dc
    failed:
      - set:
          lost_today: fumble_on < natural(check) < critical_on
      - if: lost_today
        then:
          - say: "{spell} is lost until dawn."
  - if: natural(check) <= fumble_on
    then:
      - say: A natural {natural(check)} fails, whatever the total.
      - gain: 1
      - if: priest
        then:
          - set:
              revoked: 1
          - say: Your god takes {spell} back until you have done penance and rested.
        else:
          - set:
              lost_today: 1
          - say: "{spell} is lost until dawn."
          - run: mishap
    else:
      - if: natural(check) >= critical_on
        then:
          - say: A natural {natural(check)} succeeds, and you may double one of the spell's numbers.
dawn:
  - clear: lost_today
actions:
  penance:
    - if: not revoked
      then:
        - refuse: "{spell} has not been revoked, so it needs no penance."
    - set:
        revoked: 0
        lost_today: 1
    - say: You are forgiven. {spell} comes back at dawn.
routines:
  mishap:
    - if: level <= 2
      then:
        - show: lesser mishaps
      else:
        - if: level <= 4
          then:
            - show: greater mishaps
          else:
            - show: dire mishaps
  rattled:
    - condition: rattled
      days: 1
      bonus: -2
format: 2
tables:
  lesser mishaps:
    - Greedy Wick: The nearest torch roars up like a bonfire, and burns through [[2d10]] minutes in a breath.
    - Dinner Bell: The spell comes out as one clear, carrying note. The GM checks for a random encounter.
    - Split Nails: The power leaves by the shortest way. Take [[1d4]] damage, and drop what you are holding.
    - Soot Eyes: Your eyes fill with lampblack. You are blind for [[1d4]] rounds, and weep ink for an hour.
    - Weevils: The spell gets into your pack. One ration hatches, and walks off in all directions.
    - Nailed Shadow: Your shadow snags on the floor. You cannot move until somebody works it loose or puts out the light.
    - Ringing Skull: The last syllable goes round and round in your head, and trips up all the others.
      then: rattled
    - Thrown Voice: For an hour, whatever you say comes out of the darkest corner of the room.
    - Bootlace Adders: Every lace and strap that you wear is a small, cross snake for [[1d6]] rounds.
    - Grave Damp: Cold water wells up around your ankles. All the tinder that you carry is soaked.
    - Chalk Outline: Your outline appears on the floor a few steps ahead, sprawled, and stays a few steps ahead until you rest.
    - Bad to Worse: You snatch at the spell as it falls, and tear it in two.
      then: again, again
  greater mishaps:
    - The Dark Leans In: For [[1d6]] rounds, no light near you reaches further than an arm's length. Something uses the time to come closer.
    - Marrow Frost: Your bones freeze from the inside. Take [[2d6]] damage. You creak until you have sat by a fire.
    - Bookworm: A fat white grub crawls from your ear, full of words. Another spell of the GM's choosing is gone until you catch and eat it.
    - Turncoat Flame: The party's light climbs off its torch and goes to sit on the nearest enemy's shoulder.
    - Mortar to Meal: The ceiling sighs. Everyone near you makes a DC 12 Dexterity check or takes [[2d6]] damage from falling stone.
    - Palsied Hands: Your fingers go on casting by themselves, badly, under whatever else you ask of them.
      then: rattled
    - Walled Up: The nearest doorway heals over like a cut. It can be dug out in [[1d4]] rounds, and it bleeds.
    - Scent of Wizard: Every hungry thing on this level of the dungeon now knows just how you would taste.
    - Blood for Ink: The spell writes itself out on the wall, in a friend's blood. The nearest ally takes [[1d10]] damage.
    - Old Tenants: The last [[1d4]] people to die in this place sit up, and ask you to put it right.
    - Fool's Lantern: You see a bright, safe, sunlit room wherever you look. It lasts [[1d6]] rounds, and the pit is still there.
    - Landslip: One mistake brings the next down on top of it.
      then: again, again
  dire mishaps:
    - Last Light: Every flame within a mile goes out, and none can be lit for [[1d4]] rounds. All through the deep places, things lift their heads.
    - The Author: Whoever first wrote this spell arrives to see who is mangling it. Being dead has not improved their temper.
    - Cellar Door: The floor opens like a mouth. You and everyone near you slide [[1d4]] levels deeper, and it swallows.
    - Unwritten: The spell burns out of your mind for good, and takes your mother's face with it.
    - Years for Fuel: The spell runs on what it can find. You age [[4d10]] years, and your clothes age with you.
    - Black Sun: A ball of darkness rises from your hands and bursts. Everyone near takes [[4d8]] damage, and their shadows stay on the walls.
    - Cracked Vessel: Magic runs out of you as fast as you can draw it. Take [[2d8]] damage.
      then: rattled
    - The Other You: Your reflection climbs out of the nearest blade with all of your spells, and runs. It has always hated you.
    - Salt Arm: Your casting arm is rock salt to the shoulder. Keep it out of the rain, and away from goats.
    - The Dungeon Wakes: Every door slams, every stair turns, and the walls are warm. Your map is now of somewhere else.
    - A Life Owed: A tall figure in wet grey cloth joins the party, and walks at the back. The next of you to start dying has one round.
    - Ruin on Ruin: The spell breaks, and so does the thing that it was holding shut.
      then: again, again
