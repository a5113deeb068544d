#include "frontend/service/driver_log.h"

#include <QTest>

using namespace clyde::frontend;

class DriverLogTest : public QObject {
    Q_OBJECT

private slots:
    void logsOfBothStylesAreRead()
    {
        const auto messages =
            parseDriverLog("<kernel>:2:38: error: no 'x': sorry\n  int y = x;\n"
                           "warning: /a: b.cl:3:7 <Spelling=/a: b.cl:1:16>: unused\n");
        QCOMPARE(messages.size(), 2U);
        QVERIFY((messages[0].where == clyde::Location{"<kernel>", 2, 38}));
        QCOMPARE(messages[0].text, "no 'x': sorry");
        QVERIFY((messages[1].where == clyde::Location{"/a: b.cl", 3, 7}));
        QCOMPARE(messages[1].severity, clyde::Severity::Warning);
    }
};

QTEST_APPLESS_MAIN(DriverLogTest)
#include "driver_log_test.moc"
