"""Types into a real Calc. It runs in the system's Python, which has LibreOffice's bridge.

Each line of input is JSON, [action, arguments...], and gets a line of JSON in return.
"""

import json
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

TEXT = 2  # com.sun.star.sheet.FormulaResult.STRING


def connect(pipe):
    context = uno.getComponentContext()
    resolver = context.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", context)
    for _ in range(1200):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ServiceManager")
        except NoConnectException:
            time.sleep(0.1)
    sys.exit("LibreOffice did not start")


class Calc:
    def __init__(self, services):
        self.services = services
        self.desktop = services.createInstance("com.sun.star.frame.Desktop")
        self.document = None
        self.sheet = 0

    def open(self, url="private:factory/scalc"):
        if self.document is not None:
            self.document.close(True)
        hidden = (PropertyValue(Name="Hidden", Value=True),)
        self.document = self.desktop.loadComponentFromURL(url, "_blank", 0, hidden)

    def save(self, url, kind):
        self.document.storeToURL(url, (PropertyValue(Name="FilterName", Value=kind),))

    def go_to(self, sheet):
        self.sheet = sheet

    def change_rows(self, how, first, count):
        """`how` is insertByIndex or removeByIndex."""
        getattr(self.document.Sheets[self.sheet].Rows, how)(first, count)

    def area(self, address):
        return self.document.Sheets[self.sheet].getCellRangeByName(address)

    def fill(self, corner, rows):
        start = self.area(corner).RangeAddress
        for down, row in enumerate(rows, start.StartRow):
            for right, value in enumerate(row, start.StartColumn):
                cell = self.document.Sheets[self.sheet].getCellByPosition(right, down)
                if isinstance(value, str):
                    cell.setString(value)
                elif value is not None:
                    cell.setValue(value)

    def enter(self, address, formula):
        """Over several cells, as an array formula."""
        area = self.area(address)
        (area.setArrayFormula if ":" in address else area.setFormula)(formula)
        return self.read(address)

    def read(self, address):
        area = self.area(address)
        rows = [
            [self.value(area.getCellByPosition(right, down)) for right in range(area.Columns.Count)]
            for down in range(area.Rows.Count)
        ]
        return rows if ":" in address else rows[0][0]

    def value(self, cell):
        if cell.getError():
            return {"error": cell.String}
        is_text = cell.Type.value == "TEXT" or (
            cell.Type.value == "FORMULA" and cell.FormulaResultType2 == TEXT
        )
        return cell.String if is_text else cell.Value

    def wizard(self, name):
        descriptions = self.services.createInstance("com.sun.star.sheet.FunctionDescriptions")
        found = {entry.Name: entry.Value for entry in descriptions.getByName(name)}
        return [found["Description"], [[each.Name, each.Description] for each in found["Arguments"]]]


calc = Calc(connect(sys.argv[1]))
try:
    for line in sys.stdin:
        action, *arguments = json.loads(line)
        print(json.dumps(getattr(calc, action)(*arguments)), flush=True)
finally:
    calc.desktop.terminate()
