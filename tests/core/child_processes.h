#pragma once

#include <QDir>
#include <QFile>

/// The ids of this process's children that are called `name`, zombies included.
inline QList<int> childProcesses(const QByteArray& name)
{
    QList<int> found;
    for (const QString& thread :
         QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        QFile children("/proc/self/task/" + thread + "/children");
        for (const QByteArray& id :
             children.open(QFile::ReadOnly) ? children.readAll().split(' ') : QByteArrayList()) {
            QFile command("/proc/" + id + "/comm");
            if (command.open(QFile::ReadOnly) && command.readAll().trimmed() == name)
                found << id.toInt();
        }
    }
    return found;
}
