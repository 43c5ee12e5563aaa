name: Spellburn
credit: after Dungeon Crawl Classics, by Goodman Games
about: |
  Roll d20 + caster level + bonus against 10 + twice the spell's level. Give your Luck score as luck, and cleric 1 for a cleric. A wizard may burn ability points for +1 each, as in with:burn 3.
  A wizard who fails loses the spell until dawn. A natural 1 also brings a misfire or a corruption, and a point of Luck averts a corruption. Each failure widens a cleric's range of disapproval until dawn.
  Ruling: Every spell shares one d6 for a natural 1, and the judge says when to take the action taint, for a patron. Burned points are one pool, with a limit. No amount of corruption is the end.
  Stand-in: The tables are model-written.
pool: Spellburn
stats:
  caster_level: ask
  bonus: ask
  luck: ask
  cleric: 0
counters: [burned_today, failures]
unlisted: [burned_today, failures]
spell_counters: [lost_today]
inputs:
  burn: 0
figures:
  Disapproval range: 1 + failures if cleric else 0
dials:
  dc: 10 + 2 * level  # What the check must reach
  burn_limit: 30  # The most Spellburn that a body can bear
  healing: 1  # What a day with no burning heals
  luck_modifier: -3 if luck < 4 else -2 if luck < 6 else -1 if luck < 9 else 0 if luck < 13 else 1 if luck < 16 else 2 if luck < 18 else 3  # From the Luck score
cast:
  - if: lost_today
    then:
      - refuse: "{spell} is lost until dawn."
  - if: burn
    then:
      - if: cleric
        then:
          - refuse: A cleric cannot spellburn.
      - if: burn < 0 or pool + burn > burn_limit
        then:
          - refuse: You can burn from 0 to {max(burn_limit - pool, 0)} points.
  - set:
      pool: pool + burn
      burned_today: burned_today or burn > 0
  - roll: d20 + caster_level + bonus + burn
    as: check
    at_least: dc
  - if: natural(check) <= 1 + failures
    then:
      - say: A natural {natural(check)} fails, whatever the total.
      - run: failure
      - if: cleric
        then:
          - show: disapproval
            row: (natural(check))d4 - luck_modifier
        else:
          - run: fumble
    else:
      - if: natural(check) = 20
        then:
          - say: A natural 20 adds your caster level again, for {check + caster_level}.
      - if: check + (caster_level if natural(check) = 20 else 0) < dc
        then:
          - run: failure
dawn:
  - if: not burned_today
    then:
      - set:
          pool: pool - healing
  - set:
      burned_today: 0
      failures: 0
  - clear: lost_today
actions:
  taint:
    - mark: taints
routines:
  failure:
    - if: cleric
      then:
        - set:
            failures: min(failures + 1, 19)
        - say: The spell fails. Until dawn, a natural {1 + failures} or less brings disapproval.
      else:
        - set:
            lost_today: 1
        - say: "{spell} is lost until dawn."
  fumble:
    - roll: d6 + luck_modifier
      as: fumble
    - if: fumble < 1 or fumble > 3
      then:
        - show: misfires
    - if: fumble <= 3
      then:
        - run: corruption
        - ask: The corruption is taking hold.
          choices:
            Bear it:
              - gain: 1
            Burn 1 Luck:
              if: luck > 0
              do:
                - unmark: 1
                - set:
                    luck: luck - 1
  corruption:
    - if: level <= 2
      then:
        - mark: minor
      else:
        - if: level <= 4
          then:
            - mark: major
          else:
            - mark: greater
  slighted:
    - condition: slighted
      days: 1
      bonus: -1
format: 2
tables:
  misfires:
    - Wrong Address: The spell goes off perfectly, [[1d6]] miles away. Somebody there will want to know who did it.
    - Inside Out: The spell does the opposite of what you meant, as nearly as the judge can manage.
    - Toad Rain: It rains toads for [[1d4]] rounds, indoors or out. Each has your eyes.
    - Friendly Fire: The spell takes a liking to your nearest ally, and happens to them at its weakest.
    - Green Smoke: It pours from your ears and fills 20 feet around you for [[1d6]] rounds. Things move in it that are not in the room.
    - Kick Like a Mule: The spell stays where it is, and you fly [[2d10]] feet backwards.
    - Leaden Purse: Of the coins that you carry, [[3d10]] turn to lead. The king on each of them is laughing.
    - Slow Fuse: Nothing happens. It goes on not happening for [[1d6]] rounds, and then the spell goes off wherever you are looking.
    - Uninvited: An imp falls out of the air with a fork in its hand and a napkin at its neck. It blames you.
    - Tallow Floor: The ground for ten feet around you turns to warm fat. Everyone on it makes a DC 12 Reflex save or falls.
    - Stuck Syllable: You cannot stop saying the last word of the spell for [[1d4]] rounds. On the last of them, something answers.
    - Chain of Errors: You try to catch the spell, and drop another.
      then: again, again
  minor:
    - Candle Fingers: Your fingertips are wax, and each has a wick. They grow back, slowly, if you light them.
    - Newt's Crest: A wet orange frill runs from your brow to your nape. It stands up when you lie.
    - Lodger's Tooth: One of your teeth is somebody else's. It aches when they are near.
    - Peat Sweat: You sweat brown bog water, and now and then a very small, very old coin.
    - Sideways Blink: A milky second lid slides across each eye, a moment after the first.
    - Mushroom Collar: A ring of [[2d4]] pale caps sprouts around your neck each night. They are edible, and the eater has your dreams.
    - Knotted Tongue: Your tongue has tied itself in a reef knot, and comes undone only for spells.
    - Fly's Regard: One fly attends you at all times. Kill it, and another arrives to take the minutes.
    - Verdigris: Your skin greens at the joints like an old statue's. Pigeons have noticed.
    - Back-to-Front Ears: Your ears have turned around. You hear what is said about you after you leave, and little else.
    - Pilot Light: A blue flame burns at the back of your throat. It shows when you yawn.
    - Worm Script: Something under your skin is slowly tunnelling out a word. It has finished [[1d4]] letters.
  major:
    - Heron Legs: Your knees bend backwards, and you are [[2d6]] inches taller. You sleep best on one foot.
    - Barnacled: Shells crust your back and shoulders. They open at high tide, however far you are from the sea.
    - Little Brother: A face the size of an apple has budded under your arm. It is learning to talk, and has begun with your secrets.
    - Crab's Bargain: One hand is a blue claw, which nips for 1d6 and has ruined every pocket that you own.
    - Sand Blood: Your wounds run with dry sand. You can hear how much is left when you lie down.
    - Lamprey Smile: Your mouth is round, and the teeth go a long way down. Soup is still possible.
    - Cage Ribs: The flesh has drawn back from your ribs. Your heart hops about inside, and sings at dawn.
    - Slug's Road: You leave a silver trail. It never dries, and anyone can follow it back to where you were born.
    - Stalk Eyes: Your eyes stand a hand's length out of your head, and pull in when you are startled.
    - Moon-Fed: You swell and dwindle with the moon. At the new, your friends carry you in a satchel.
    - Eel Hair: Your hair is a knot of living elvers. They must be wetted, and they bite the barber.
    - Carrion Sweet: You smell nine days dead. Vultures keep pace with you, and ghouls nod as to a neighbour.
  greater:
    - Head Adrift: Your head floats a span above your neck. In a wind it must be kept on a string.
    - Furnace Belly: An iron door has opened in your stomach. You eat coal, and your spells come out white hot.
    - The Long Crawl: Below the waist you are a centipede, with [[4d10]] pairs of legs. Each wears a tiny copy of your boots.
    - Mortgaged: A demon's seal is burned into your brow, with a date [[2d6]] years off. Lesser fiends step aside for their master's property.
    - Rat Parliament: You are some two hundred rats in a robe. Most of them still want what you wanted.
    - Starved Star: A black spark hangs where your heart was. Flames lean towards it, and those who sleep near you wake older.
    - Amber Creep: Resin weeps from your pores and hardens overnight. Each morning you must be chipped out, and each morning it takes longer.
    - Mouths: You have [[2d4]] new mouths, in places that clothes used to cover. They join in the chanting, in parts.
    - Yesterday's Corpse: Each dawn you wake beside your own dead body, and must do something about it.
    - Coral Crown: Your skull has branched into a red reef. Small fish swim through the air around it, and through your thoughts.
    - Empty Robe: Nothing of you can be seen but your clothes, and those are beginning to have ideas.
    - The Doorway: Your shadow is a pit, and things climb out of it when the sun is low. You have learned to travel at noon.
  disapproval:
    - 1: "A Cleared Throat: Your god has noticed. Spend the next ten minutes that you can spare on your knees."
    - 2: "Guttering: Every flame that you light today burns low and smoky, and leans away from you."
    - 3: "The Long Form: Until dawn you must give your god's every title whenever you name them. There are [[2d6]]."
    - 4: "Ashes for Bread: Food turns to ash in your mouth until you have fed a stranger."
    - 5: "Tithe: Give [[2d10]] gold pieces to the poor by dawn. Until you do, each coin that you touch is too hot to hold."
    - 6-7: "Cold Shoulder: Your prayers are heard, but are put at the bottom of the pile."
      then: slighted
    - 8: "Barefoot: Your shoes fall to pieces, as will any others that you put on for [[1d4]] days."
    - 9-10: "The Weight of Office: Your holy symbol weighs as much as an anvil until dawn. You may not put it down."
    - 11-12: "Confession: Your sins appear on your skin in a clear, round hand. Each fades once you have read it aloud to a companion."
    - 13-14: "Shut Hands: Your touch heals nobody for [[1d4]] days. The wounded can feel the warmth stop just short of them."
    - 15-17: "An Errand: You dream of a ruined shrine [[2d6]] days' walk away. You will dream of nothing else until it has a roof."
    - 18-20: "Made an Example: A voice like a falling tower tells everyone within a mile what you asked for, and why it was refused."
      then: slighted
  taints:
    - The Brand: Your patron's sigil rises on your palm, like a seal in wax. Spells know whose hand it is.
      bonus: 1
    - Livery: Whatever you wear turns to your patron's colours within the hour, with buttons.
    - Listening Ear: Your left ear is no longer yours. It turns towards conversations that do not concern you.
    - Short Leash: A fine chain runs from your ankle into the ground. It is tugged whenever you are about to cast.
      bonus: -1
    - Tribute: Each night [[1d6]] of your coins go missing. In their place is a receipt, on something like vellum.
    - Family Resemblance: You have begun to take after your patron about the jaw. Their enemies have noticed.
    - Dictation: You wake with a cramped hand, beside [[2d4]] pages of orders. Some are already ticked off.
    - Prompter: A dry voice feeds you each word of a spell just before you need it. It sighs if you are slow.
      bonus: 1
    - Standing Invitation: Any door that you open at midnight leads to your patron's hall, where a place is laid.
    - Jealous Master: Words that you learned from anyone else taste of gall, and you spit them out too soon.
      bonus: -1
    - Small Congregation: Vermin gather wherever you sleep, and hold a service. You are the altar.
    - Collateral: Your patron is keeping your reflection until the debt is paid. It sends word that it is being treated well.
