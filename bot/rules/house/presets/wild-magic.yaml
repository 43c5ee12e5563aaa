name: Wild Magic
credit: after the wild magic sorcerer of D&D 5e (2024), by Wizards of the Coast
about: |
  After each spell of level 1 or more, roll a d20. On a 20 the magic surges, and a d100 says how. From caster level 14, roll two surges and choose one.
  The action tides is the Tides of Chaos, which give you advantage on one d20 test. They come back at dawn, or with your next such spell, which then surges with no roll.
  Ruling: Dawn stands for a long rest, and every such spell is rolled for. Surges are only counted, and no number of them is the end. Tamed Surge, at level 18, is left to the table.
  Stand-in: The surges and the list of spells are model-written.
score: Surges
spells: 5e
stats:
  caster_level: ask
counters: [tides_spent]
unlisted: [tides_spent]
figures:
  Tides of Chaos left: 1 - tides_spent
dials:
  surge_on: 20  # The face that surges. Make it 1 for the 2014 rules
  lowest_level: 1  # The lowest level of spell that can surge
  choose_from: 14  # The caster level from which you choose between two surges
cures: []
cast:
  - if: level < lowest_level
    then:
      - say: Too small a spell to stir the wild magic.
    else:
      - if: tides_spent
        then:
          - say: The Tides of Chaos come back in, and bring a surge with them.
          - run: high_tide
          - run: surge
        else:
          - roll: d20
            as: chaos
          - if: natural(chaos) = surge_on
            then:
              - say: The magic surges.
              - run: surge
            else:
              - say: The magic holds. It surges only on a natural {surge_on}.
dawn:
  - run: high_tide
actions:
  tides:
    - if: tides_spent
      then:
        - refuse: The Tides of Chaos are spent. Dawn brings them back, and so does your next spell of level {lowest_level} or more.
    - set:
        tides_spent: 1
    - say: Take advantage on one d20 test. If you cast a spell of level {lowest_level} or more before dawn, it surges.
routines:
  surge:
    - gain: 1
    - show: surges
      choose: 2 if caster_level >= choose_from else 1
  high_tide:
    - set:
        tides_spent: 0
format: 2
tables:
  surges:
    - 1-2: "Paper Birds: Every loose page within 30 feet folds itself into a bird and makes for the rafters. They come down in [[1d4]] hours, in a different order."
    - 3-4: "Indoor Weather: A thundercloud the size of a sheep settles over you for a minute. Each round it strikes the tallest creature within 15 feet for 1d6 lightning damage."
    - 5-6: "Stage Whisper: For ten minutes your shouts can barely be heard, and your whispers carry a mile."
    - 7-8: "The Receipt: A small grey clerk steps out of the air, has you sign for the spell, and leaves. You regain your lowest spent spell slot."
    - 9-10: "Wrong Way Up: You fall to the ceiling, or 20 feet into the sky, and stand there for [[1d4]] rounds. Your pockets still obey the floor."
    - 11-12: "Goose: There is a goose. It has 1 hit point, cannot be hit, and hates whoever last hurt you. It leaves at dawn."
    - 13-14: "Glass Bones: You chime when you move. Until the end of your next turn you are vulnerable to bludgeoning and thunder damage."
    - 15-16: "Second Helping: Everyone within 30 feet has suddenly just eaten an excellent dinner, and gains [[2d6]] temporary hit points. Somewhere, a duke stares at an empty table."
    - 17-18: "Early Echo: For an hour your echo comes a moment before you speak. You cannot be surprised, and you cannot finish a joke."
    - 19-20: "Bramble Hem: Briars pour from your sleeves, and the ground for 15 feet around you is difficult terrain. The blackberries are good."
    - 21-22: "Understudy: Your shadow takes your next turn for you, and the GM plays it. It means well, but it has only ever seen this done from the floor."
    - 23-24: "Lodestone: For [[1d4]] rounds, iron loves you. Metal weapons have advantage to hit you, and loose nails arrive from all over the room."
    - 25-26: "Minted: You cough up [[3d6]] gold pieces, still warm. They bear your profile, a crown, and a date eleven years from now."
    - 27-28: "Noon: For a minute it is midday in high summer for 60 feet around you, larks and all. It counts as sunlight."
    - 29-30: "Dropped Stitch: The world misses you out for a round. When it picks you up again you are 30 feet away, in a spot that you choose, sitting down."
    - 31-32: "Tin Soldiers: A regiment an inch high marches out of your boot and opens fire on the nearest enemy, for [[2d4]] piercing damage. It then holds a parade."
    - 33-34: "Rhyming Fit: For ten minutes you can cast a spell with a verbal component only if you say a couplet first."
    - 35-36: "Backdraught: The spell breathes in. Every flame within 60 feet goes out, and you take [[1d10]] fire damage as they arrive."
    - 37-38: "Family Portrait: Everyone within 30 feet has your face for an hour. Most of them wear it better."
    - 39-40: "Soap Bubble: A bubble closes around you and lifts you 10 feet each round. It stops the next attack that would hit you, and bursts."
    - 41-42: "Old Door: A green door appears in the nearest wall for a minute. It opens on the other side of that wall, by way of somebody's kitchen."
    - 43-44: "Hiccup in Time: Everyone rolls initiative again, with a strong feeling of having said all this before."
    - 45-46: "Moth Coat: You come apart into moths until the end of your next turn. You can fly and pass through a keyhole, but must stay away from the lamp."
    - 47-48: "Honest Ground: For an hour, every footprint made here in the last day glows, and the guilty ones glow brighter."
    - 49-50: "Borrowed Voice: You and the nearest beast trade voices until dawn. It has been waiting a long time to say some of this."
    - 51-52: "Heavy Crown: A crown of black iron lands on your head. For a minute your speed is halved, and creatures have disadvantage on saves against being charmed or frightened by you."
    - 53-54: "High Water: The sea comes in, knee deep, for 30 feet around you. It goes out in [[1d6]] rounds, leaving weed, crabs and one oar."
    - 55-56: "Short Measure: The spell comes out at the size of a toy, and is lovely. Its damage, range and duration are halved."
    - 57-58: "Brimming: Light leaks from your seams. Your next spell within a minute is cast as if from a slot one level higher."
    - 59-60: "Musical Chairs: A fiddle plays four bars. When it stops, each creature within 30 feet is standing where the next in initiative was."
    - 61-62: "Beard of Ages: You grow [[2d6]] feet of white beard, with a wren's nest in it. The wren gives advice."
    - 63-64: "Cold Snap: The air cracks like a pond. Each creature within 10 feet of you takes [[2d6]] cold damage, and the last word spoken hangs there in ice."
    - 65-66: "Loyal Furniture: The nearest chair, chest or barrel gets up and follows you for [[1d4]] days. It cannot manage stairs, and cries at the bottom of them."
    - 67-68: "Sympathy: A red thread joins your wrist to the nearest enemy's. For [[1d4]] rounds, each of you takes half of the damage dealt to the other."
    - 69-70: "Pressed Flat: You are as thin as a playing card for a minute. You can slide under a door, and should stay out of the wind."
    - 71-72: "Unseen Audience: For an hour, a full house gasps, hisses and applauds at all that you do. Stealth is out of the question, but they do shout when something is behind you."
    - 73-74: "Quicksilver Heels: Your speed doubles for a minute. You must use at least 10 feet of it each turn, or your boots go on without you."
    - 75-76: "Lantern Fish: A shoal of glowing fish swims through the air around you for ten minutes. They nibble at anything invisible."
    - 77-78: "Mislaid Noun: The GM picks a common word, such as door. Nobody within a mile can think of it until dawn."
    - 79-80: "Dandelion Clock: Your hair turns to seed and blows away. Each ally that it drifts over, within 20 feet, regains [[1d8]] hit points. It grows back yellow."
    - 81-82: "Night Shift: You fall asleep on your feet until the end of your next turn, and dream the true answer to one question about this place."
    - 83-84: "Knight's Move: For a minute you cannot walk. In place of moving, you may teleport 10 feet in one direction and 5 to the side."
    - 85-86: "Rust and Roses: The nearest enemy's weapon bursts into bloom. It deals half damage for [[1d4]] rounds, and smells wonderful."
    - 87-88: "Wrong Number: A huge, patient voice asks whether you are ready to be collected. It apologises, and says that it is [[2d10]] years early."
    - 89-90: "Bell Jar: No sound can be made within 20 feet of you until your next turn. Then all of it happens at once, for [[2d8]] thunder damage to everyone there but you."
    - 91-92: "Giant's Hand-Me-Down: One of your hands is the size of a door for a minute. It gives half cover and slaps for 2d6, but cannot do buttons or spells."
    - 93-94: "Falling Star: A star comes down where you point, within 120 feet, for [[4d6]] radiant damage to whatever stands there. Sailors will miss it."
    - 95-96: "Return to Sender: The next spell that is aimed at you within a minute goes back to its caster, wrapped in brown paper."
    - 97-98: "Eye of the Storm: For one breath you see how all of it fits together. Take Heroic Inspiration. You will never be able to explain."
    - 99-100: "Spring Tide: The magic comes over the wall. Two surges strike at once."
      then: again, again
