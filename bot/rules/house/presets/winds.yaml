name: The Winds of Magic
credit: after Warhammer Fantasy Roleplay, 4th edition, by Cubicle 7
about: |
  Roll d100 at or under Language (Magick), with success levels to match the casting number. A double is a miscast, unless you cast with:ingredient 1.
  The action exposure tests Endurance against degree 1, 2 or 3, or Cool with:spiritual 1. Corruption over your two bonuses together calls for an Endurance test. Fail it and you mutate. You are lost with more mutations of the body than your Toughness Bonus, or of the mind than your Willpower Bonus.
  Ruling: There is no channelling, and a critical always casts the spell. Corruption stops 4 over its limit, and the lost mutate no further. The GM says when you are absolved.
  Stand-in: The tables are model-written.
level: Casting number
stats:
  language: ask
  endurance: ask
  cool: ask
  toughness_bonus: ask
  willpower_bonus: ask
counters: [body_mutations, mind_mutations, sl]
unlisted: [body_mutations, mind_mutations, sl]
inputs:
  ingredient: 0
  degree: 1
  spiritual: 0
figures:
  Corruption to spare: max(limit - score, 0)
  Mutations the body can bear: max(toughness_bonus - body_mutations, 0)
  Mutations the mind can bear: max(willpower_bonus - mind_mutations, 0)
dials:
  limit: toughness_bonus + willpower_bonus  # The most Corruption that calls for no test
  skill: cool if spiritual else endurance  # What an exposure tests
  overflow: 4  # How far over that limit Corruption can rise
  body_on: 50  # The highest d100 that mutates the body, and not the mind
  shed: willpower_bonus  # The Corruption that a mutation takes off
cap: limit + overflow
end: body_mutations > toughness_bonus or mind_mutations > willpower_bonus
cures: [absolution]
cast:
  - roll: d100
    as: casting
    at_most: language
  - set:
      sl: max((language + natural(casting) - casting) / 10 - natural(casting) / 10, natural(casting) <= 5)
  - if: natural(casting) > 95 or casting > language and natural(casting) > 5
    then:
      - say: The spell fails.
    else:
      - if: remainder(natural(casting), 11) = 0
        then:
          - say: A critical casts the spell, whatever its casting number.
        else:
          - if: sl >= level
            then:
              - say: The spell is cast, with {sl} SL against {level}.
            else:
              - say: The spell fails, with only {sl} SL against {level}.
  - if: remainder(natural(casting), 11) = 0 or natural(casting) = 100
    then:
      - if: ingredient
        then:
          - say: A double, but your ingredient takes the miscast.
        else:
          - say: A double is a miscast.
          - show: miscasts
actions:
  exposure:
    - if: not 1 <= degree <= 3
      then:
        - refuse: The degree is 1 for minor, 2 for moderate or 3 for major.
    - roll: d100
      as: test
      at_most: skill
    - if: natural(test) > 95 or test > skill and natural(test) > 5
      then:
        - say: You fail, and take the whole exposure.
        - gain: degree
        - run: resist
      else:
        - set:
            sl: max((skill + natural(test) - test) / 10 - natural(test) / 10, 0)
        - if: sl < 2 * (degree - 1)
          then:
            - say: You pass, but need {2 * (degree - 1)} SL to escape it all.
            - gain: degree - 1 - sl / 2
            - run: resist
  dark deal:
    - run: taint
  absolution:
    - lose: 1
routines:
  taint:
    - gain: 1
    - run: resist
  resist:
    - if: score > limit and not has(lost)
      then:
        - roll: d100
          as: endurance_test
          at_most: min(max(endurance, 5), 95)
          failed:
            - say: Some of the Corruption leaves you as a mutation.
            - lose: shed
            - run: mutate
  mutate:
    - roll: d100
      as: mutation
    - if: mutation <= body_on
      then:
        - mark: body
          repeat: next
        - set:
            body_mutations: body_mutations + 1
      else:
        - mark: mind
          repeat: next
        - set:
            mind_mutations: mind_mutations + 1
format: 2
tables:
  miscasts:
    - Weathercocks: Every vane and inn sign within a mile swings round to point at you, and stays so for [[1d10]] minutes.
    - Small Beer: All the ale within [[2d10]] yards turns to pond water, with tadpoles. People have been burned for less.
    - Singed: The wind goes through you the wrong way. Lose [[1d5]] Wounds, and both eyebrows.
    - Rats' Obeisance: The rats come out of the walls, [[3d10]] of them, and bow to you in front of everybody.
    - Tolling: The nearest temple bell rings once for each year of your age, and then, after a pause, [[1d10]] more.
    - Eight Colours: You see nothing but the winds for [[1d5]] rounds. Gain a Blinded Condition, and a lasting dislike of stained glass.
    - Green Moonlight: For a moment the wrong moon shines on you, through the roof if need be. It feels like being licked.
      then: taint
    - Hot Iron: Every buckle, nail and blade that you carry is fresh from the forge. Drop them, or gain an Ablaze Condition.
    - Grandmother's Voice: For [[1d10]] rounds you speak as the dead kin of whoever is listening, and you are disappointed in them.
    - Black Tongue: You bring up a pint of tar with a feather in it. Gain a Fatigued Condition.
    - A Kind Word: Someone just behind your ear says that it was a good try, and shows you how it should have gone. They are right.
      then: taint
    - The Gale: The wind that you called has brought the other seven.
      then: major miscasts
  major miscasts:
    - Thunder Underfoot: The cobbles leap like a shaken rug. Everyone within [[2d10]] yards falls Prone, and the nearest chimney joins them.
    - Witch's Beacon: A pillar of coloured fire stands over you for [[1d10]] rounds. Every witch hunter in the province puts down his spoon.
    - Wrung Out: Unseen hands take you by the head and the heels, and twist. Lose [[2d10]] Wounds.
    - Looked At: The sky opens an eye. It is only for an instant, and it is only mildly interested. Everyone who looks up suffers a minor exposure.
    - Barren Mile: Every egg, seed and grain store within a mile is full of teeth.
    - Becalmed: The winds will not come near you for [[1d10]] hours. You had forgotten how grey things are.
    - The Gatecrasher: A small daemon hauls itself out of your mouth, elbows first. It has [[1d10]] rounds, and means to enjoy them.
    - Glass Rain: Each window and bottle within [[5d10]] yards bursts towards you. All who stand between gain a Bleeding Condition.
    - The Churchyard Turns Over: The dead of the parish roll onto their sides, to face you. The sexton hears them do it.
    - Curdled Wind: The magic goes bad inside you, and you must swallow it or burst. Lose [[1d10]] Wounds, or suffer a moderate exposure.
    - Struck Dumb: Your voice leaves in the shape of a crow. It can be bribed back after [[1d10]] hours.
    - Loose Spell: The spell is cast after all, at twice its strength, upon whomever the GM thinks you could least afford.
  body:
    - Thumb Eye: A yellow eye has opened in the ball of your thumb. It is good for keyholes, and hates gloves.
    - Boar's Bristle: Black quills run down your spine, and go through a shirt in [[1d5]] days.
    - Gizzard: You have no teeth, and need none. You swallow gravel when nobody is looking.
    - Candle Flesh: You soften in the sun, and must push your face back into shape before company.
    - Forked Windpipe: You speak in two voices, a third apart. The winds come to it like dogs to a whistle.
    - Magpie Arm: One arm is feathered to the wrist. It steals spoons.
    - Ram's Brow: Horns curl back from your temples, and butt for Strength Bonus + 3. A tall hat will do for another year.
    - Bilge Blood: Your blood is green and smells of low tide. Leeches that try it grow legs.
    - Spare Fingers: You have [[1d5]] more than you had. They are not all on your hands.
    - Belly Grin: A wide mouth has opened under your navel. It says nothing, but it chuckles during sermons.
    - Fish-Pale: Your skin is white, wet and faintly lit. In a dark room your supper can be seen going down.
    - Hen's Feet: They are scaled, yellow and three-toed. You stuff your boots with rags, and fight the urge to scratch in the yard.
  mind:
    - The Ledger: You remember every slight since the cradle, with the date, and what it will cost.
    - Fond of Rot: Nothing is beautiful to you until it has begun to turn. You keep a pear in your pocket, and visit it.
    - Wheels Within Wheels: You cannot buy a loaf without a false name and a second plan.
    - Red Hum: There is a drum behind your eyes. It is quiet only for [[1d5]] hours after you have hurt something.
    - Never Enough: Wine is water and music is noise. You have started to wonder what else there might be to try.
    - Ninth Thought: Every ninth thought that you have is someone else's. They are the best ones.
    - Strangers All: Faces mean no more to you than turnips do. You know your friends by their boots.
    - Northward: You always know where north is, because it is calling. You wake each day a few yards nearer.
    - Gallows Mirth: Grief strikes you as the funniest thing in the world. You have had to give up funerals.
    - Hollow Prayers: You cannot hold a god's name in your head. In temples you hear only the flies.
    - The Confessor: You long to be found out. You leave small clues, and are hurt when they are missed.
    - Little Flock: You are sure that mutants are your children. You leave food at the edge of the wood, and it is taken.
