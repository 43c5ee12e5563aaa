name: The Mythos
credit: after Call of Cthulhu, 7th edition, by Chaosium
about: |
  Sanity starts at your POW. The action sanity rolls d100 at or under it. For a loss of 1/1d6, add with:made 1, missed 1d6. A spell costs Sanity with no roll, as in with:cost 1d6.
  Lose 5 at once and you roll Int. If you pass, you understand, and have a bout of madness. Lose a fifth of your Sanity in a day and you are indefinitely insane, and then every loss brings a bout. At 0 you are lost.
  Ruling: A fumble costs the most that the dice can show only if you give that number as worst. Temporary insanity is noted until dawn. Sanity never rises above POW. The GM says when therapy has helped, and when you recuperate.
  Stand-in: The bouts and the obsessions are model-written.
score: Sanity lost
stats:
  pow: ask
  int: ask
counters: [loss, lost_today]
unlisted: [loss, lost_today]
inputs:
  made: 0
  missed: 1d6
  worst: 0
  cost: 1d4
figures:
  Sanity: pow - score
  Loss that breaks you today: 0 if has(indefinitely insane) else min(max(breaking_point - lost_today, 1), pow - score)
dials:
  shock: 5  # The loss at once that calls for an Int roll
  breaking_point: (pow - score + lost_today) / 5  # The loss in a day that is indefinite insanity
  relief: d3  # What therapy gives back
cap: pow
end: score >= pow
cures: [therapy, recuperate]
cast:
  - set:
      loss: cost
  - run: lose_sanity
dawn:
  - set:
      lost_today: 0
actions:
  sanity:
    - roll: d100
      as: sanity_roll
      at_most: pow - score
      passed:
        - set:
            loss: made
      failed:
        - if: natural(sanity_roll) >= (96 if pow - score < 50 else 100)
          then:
            - say: A fumble costs the most that the dice can show. Give that as worst, or the loss is rolled as usual.
            - set:
                loss: worst if worst else missed
          else:
            - set:
                loss: missed
    - run: lose_sanity
  therapy:
    - lose: relief
  recuperate:
    - if: not has(indefinitely insane)
      then:
        - refuse: You are not indefinitely insane.
    - relieve: indefinitely insane
routines:
  lose_sanity:
    - gain: loss
    - if: min(loss, pow - score) > 0
      then:
        - if: has(indefinitely insane)
          then:
            - say: While it lasts, any loss brings a bout.
            - show: bouts
          else:
            - set:
                lost_today: lost_today + loss
            - if: lost_today >= breaking_point
              then:
                - say: You have lost {lost_today} Sanity today, and break at {breaking_point}.
                - condition: indefinitely insane
                - set:
                    lost_today: 0
                - show: bouts
              else:
                - if: loss >= shock
                  then:
                    - run: understand
  understand:
    - say: Losing {loss} at once calls for an Int roll.
    - roll: d100
      as: int_roll
      at_most: int
      passed:
        - say: You understand what you have seen.
        - condition: temporarily insane
          days: 1
        - show: bouts
      failed:
        - say: Your mind refuses to make sense of it, and you are spared.
  obsession:
    - mark: obsessions
      repeat: next
format: 2
tables:
  bouts:
    - Tidying Up: For [[1d10]] rounds you set the place straight. You right the chairs, square the papers, and fold whatever is left of the dead.
    - The Sum: It would all be bearable if the arithmetic came out. You work at it for [[1d10]] rounds, on the wall, with whatever will make a mark.
    - Six Years Old: You are under the stairs again, and must not be found. For [[1d10]] rounds you hide in the smallest space that will take you.
    - Good Manners: You introduce yourself to the horror, and spend [[1d10]] rounds trying to put it at its ease.
    - Masks: Your friends' faces do not quite fit. For [[1d10]] rounds you try to help them off with them.
    - The Late Lamented: You realise that you died a moment ago. You lie down, fold your hands, and for [[1d10]] rounds resent all interruptions.
    - Put Out the Lights: It can only find you if it can see you. For [[1d10]] rounds you smash every lamp within reach.
    - The Responses: A language that you never learned comes up like water from a drain. You speak it for [[1d10]] rounds, leaving gaps for the replies.
    - The Last Train: You are dreadfully late. You leave at a run for [[1d10]] rounds, by the straightest line, whatever is in it.
    - A Missing Reel: You are standing somewhere else, [[1d10]] rounds later. Your hands are wet, and nobody will meet your eye.
    - A Splinter Stays: You stand quite still for [[1d10]] rounds, and then say that you are perfectly well. You are nearly right.
      then: obsession
    - It All Makes Sense: You laugh for [[1d10]] rounds, from sheer relief. At last you know what you must always do.
      then: obsession
  obsessions:
    - Corners: You cannot rest in a room until its angles are stuffed with newspaper.
    - The Tide Tables: You know them by heart for every port, and will not sleep at high water.
    - Head Count: You count your companions at every door. The trouble is that it sometimes comes to one more.
    - Clear Nights: You carry an umbrella after dark, so that the stars cannot get a good look at you.
    - The Plughole: You stop every drain in the house, and put something heavy on the plug.
    - Family Likeness: You measure the distance between your eyes each morning, and keep the figures in a book.
    - Fair Copy: You write down all that is said to you, in case it should be different later.
    - Cellars: You will not go below the street. You can feel how thin the pavement is.
    - The Wireless: You listen between the stations for hours. You are getting to know the voices.
    - Tinned Goods: You eat nothing that has been alive within the year, and you listen to the tin first.
    - Gloves: You never take them off. Your hands have touched it, and you do not want them touching you.
    - The Spare Chair: You lay one place too many at every meal. It seems wiser than not to.
