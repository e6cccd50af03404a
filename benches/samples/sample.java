package com.example.library;

import static java.util.Objects.requireNonNull;

import com.example.library.model.Book;
import com.example.library.model.Member;
import com.example.library.store.*;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Lends books to members, and charges for those that come back late. */
public final class LoanDesk implements AutoCloseable {
    private static final int LOAN_DAYS = 21;
    private static final long CENTS_PER_DAY = 25;

    private final Catalogue catalogue;
    private final LoanStore<Loan> loans;
    private final List<Listener> listeners = new ArrayList<>();
    private final Clock clock;

    public LoanDesk(Catalogue catalogue, LoanStore<Loan> loans, Clock clock) {
        this.catalogue = requireNonNull(catalogue, "catalogue");
        this.loans = requireNonNull(loans, "loans");
        this.clock = clock;
    }

    public record Loan(Book book, Member member, LocalDate due) {
        boolean isLate(LocalDate today) {
            return today.isAfter(due);
        }
    }

    public interface Listener {
        void lent(Loan loan);

        default void returned(Loan loan, long fine) {}
    }

    /** Lends the first free copy. */
    public Loan lend(String isbn, Member member) throws RefusedException {
        if (member.getStanding() == Member.Standing.SUSPENDED) {
            throw new RefusedException("Suspended: " + member.getName());
        }
        Optional<Book> copy = catalogue.copiesOf(isbn).stream().filter(book -> !loans.contains(book)).findFirst();
        Book book = copy.orElseThrow(() -> new RefusedException("No copy of " + isbn));
        Loan loan = new Loan(book, member, LocalDate.now(clock).plusDays(LOAN_DAYS));
        loans.add(loan);
        for (Listener listener : listeners) {
            listener.lent(loan);
        }
        return loan;
    }

    public long takeBack(Book book) {
        var loan = loans.remove(book);
        long daysLate = Math.max(0, LocalDate.now(clock).toEpochDay() - loan.due().toEpochDay());
        long fine = switch (loan.member().getStanding()) {
            case STAFF -> 0;
            case STUDENT -> daysLate * CENTS_PER_DAY / 2;
            default -> daysLate * CENTS_PER_DAY;
        };
        listeners.forEach(listener -> listener.returned(loan, fine));
        return fine;
    }

    public Map<Member, List<Loan>> overdue() {
        LocalDate today = LocalDate.now(clock);
        return loans.all().stream()
                .filter(loan -> loan.isLate(today))
                .sorted(Comparator.comparing(Loan::due))
                .collect(Collectors.groupingBy(Loan::member));
    }

    public void logTo(StringBuilder log) {
        listeners.add(new Listener() {
            @Override
            public void lent(Loan loan) {
                log.append(loan.book().getTitle()).append('\n');
            }
        });
    }

    @Override
    public void close() {
        // A store that fails to flush must still release its lock.
        try (StoreLock lock = loans.lock()) {
            loans.flush(lock);
        } catch (StoreException | IllegalStateException failure) {
            throw new RuntimeException("Could not save the loans", failure);
        }
    }
}
