"""Builds a table's parts, each on those before it. None calls back into a part that comes after it."""

from croupier.table.alarms import Alarms
from croupier.table.felt.aside import Aside
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence
from croupier.table.felt.signs import Signs
from croupier.table.felt.suggestions import Suggestions
from croupier.table.felt.weighing import Weighing
from croupier.table.ledger import Ledger
from croupier.table.money.accounts import Accounts
from croupier.table.money.bets import Bets
from croupier.table.money.disputes import Disputes
from croupier.table.money.readers import Readers
from croupier.table.money.stacks import Stacks
from croupier.table.outgoing import Outgoing
from croupier.table.round.rounds import Rounds
from croupier.table.setup import Setup
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.second_opinion import SecondOpinion
from croupier.table.shoe.told_rounds import ToldRounds


class Parts:
    def __init__(self, setup: Setup, shoe: ShoeCount, ledger: Ledger) -> None:
        self.shoe, self.ledger = shoe, ledger
        out = self.out = Outgoing()
        alarms = self.alarms = Alarms(out)
        aside, evidence = self.aside, self.evidence = Aside(), Evidence()
        bets = self.bets = Bets(alarms, out)
        stacks = self.stacks = Stacks(bets, alarms, out)
        accounts = self.accounts = Accounts(bets, stacks, alarms, out)
        rounds = self.rounds = Rounds(setup, bets, shoe, ledger, alarms, out)
        self.disputes = Disputes(bets, stacks, alarms)
        self.readers = Readers(rounds, aside, bets, stacks, accounts, alarms, out)
        sensors = self.sensors = CardSensors(rounds, alarms)
        signs = self.signs = Signs(sensors, evidence, alarms, out)
        drawing = self.drawing = Drawing(rounds, aside, evidence, signs, bets, stacks.glances, shoe, alarms, out)
        told = self.told = ToldRounds(rounds, aside, drawing, bets, shoe, alarms)
        opinion = self.opinion = SecondOpinion(rounds, aside, drawing, evidence, told, shoe, alarms, out)
        self.dealing = Dealing(rounds, aside, drawing, evidence, sensors, signs, opinion, bets, shoe, alarms, out)
        weighing = self.weighing = Weighing(evidence, stacks)
        self.suggestions = Suggestions(rounds, aside, evidence, weighing, alarms)
